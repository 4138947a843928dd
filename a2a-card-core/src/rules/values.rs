//! Rules on single values: URLs, bindings, versions, modes and tags.

use std::collections::HashSet;

use super::catalog::{
    DUPLICATE_TAG, INVALID_MEDIA_TYPE, INVALID_URL, LOCAL_URL, MISSPELT_BINDING, OPERATION_URL,
    PATCH_VERSION, WRONG_TYPE,
};
use super::checker::Checker;
use super::essential::{ABSOLUTE_URL_HELP, Check, Fault, blank_tag, is_blank};
use super::finding::quoted;
use super::media_type::{is_media_type, meant_media_type};
use super::schema::{Field, Kind, Presence};
use crate::json::{Node, Value};
use crate::naming::{folded, nearest};
use crate::url::{Url, WELL_KNOWN_PATH};

pub const CORE_BINDINGS: [&str; 3] = ["JSONRPC", "GRPC", "HTTP+JSON"];

/// The core binding that `binding` is, or is a near miss of.
pub fn core_binding(binding: &str) -> Option<&'static str> {
    match folded(binding).as_str() {
        "jsonrpc20" | "jsonrpchttp" | "httpjsonrpc" => Some("JSONRPC"),
        "rest" | "restful" | "restjson" | "httprest" | "http" | "https" | "httpsjson"
        | "jsonhttp" => Some("HTTP+JSON"),
        "grpc" => Some("GRPC"),
        // One letter away from GRPC are other protocols, such as tRPC.
        _ => nearest(binding, &["JSONRPC", "HTTP+JSON"]),
    }
}

/// `1.0` for both `1.0` and `1.0.2`.
pub fn major_minor(version: &str) -> Option<&str> {
    let is_number =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = version.splitn(3, '.');
    let (major, minor) = (parts.next().filter(is_number)?, parts.next().filter(is_number)?);
    Some(&version[..major.len() + 1 + minor.len()])
}

pub(super) fn address_check(binding: Option<&Node>, address: &Node) -> Check {
    let Some(binding) = binding else { return Check::Url };
    match binding.text().map(core_binding) {
        Some(Some("GRPC")) => Check::GrpcAddress,
        Some(Some(_)) => Check::Url,
        // An unreadable binding has its own finding, and may have been meant as any.
        None if !address.text().is_some_and(|url| url.contains("://")) => Check::GrpcAddress,
        _ => Check::CustomAddress,
    }
}

impl Checker<'_> {
    pub(super) fn fault(&mut self, fault: Option<Fault>, node: &Node, field: &Field) {
        if let Some(Fault { rule, problem, help }) = fault {
            self.report(rule, node.place, &format!("{} {problem}", self.label(field)), help);
        }
    }

    pub(super) fn checked_text(&mut self, text: &str, node: &Node, field: &Field, check: Check) {
        let is_url = matches!(field.kind, Kind::Url | Kind::Endpoint(_));
        match (is_blank(text), field.presence) {
            (true, Presence::Required) => self.fault(check.text(text), node, field),
            (true, Presence::Implicit) if text.is_empty() => {}
            _ if is_url => self.url(text, node, field, check),
            _ => {
                self.fault(check.text(text), node, field);
                self.text(text, node, field.kind, field);
            }
        }
    }

    pub(super) fn text(&mut self, text: &str, node: &Node, kind: Kind, field: &Field) {
        let (rule, problem, help) = match kind {
            Kind::MediaType if !is_media_type(text) => {
                let help = match meant_media_type(text) {
                    Some(meant) => format!("write `{meant}`"),
                    None => "write it as `type/subtype`, such as `text/plain`".into(),
                };
                (&INVALID_MEDIA_TYPE, "is no media type".into(), help)
            }
            Kind::Binding => match core_binding(text) {
                Some(meant) if meant != text => (
                    &MISSPELT_BINDING,
                    "is no binding that clients know".into(),
                    format!("write `{meant}`"),
                ),
                _ => return,
            },
            Kind::ProtocolVersion => match major_minor(text) {
                Some(short) if short == text => return,
                Some(short) => (
                    &PATCH_VERSION,
                    "has a patch number".into(),
                    format!("write {}", quoted(short)),
                ),
                None => (
                    &WRONG_TYPE,
                    "is no protocol version".into(),
                    "write `Major.Minor`, such as `1.0`".into(),
                ),
            },
            Kind::Choice(choices) if !choices.contains(&text) => (
                &WRONG_TYPE,
                format!("is no value of {}", self.label(field)),
                format!("write one of `{}`", choices.join("`, `")),
            ),
            _ => return,
        };
        self.report(rule, node.place, &format!("{} {problem}", quoted(text)), &help);
    }

    fn url(&mut self, text: &str, node: &Node, field: &Field, check: Check) {
        let label = self.label(field);
        let is_host_and_port = check == Check::GrpcAddress && !text.contains("://");
        let absolute = if is_host_and_port { &format!("https://{text}") } else { text };
        let parsed = match Url::parse(absolute) {
            Ok(url) if url.is_wildcard() => Err("is a wildcard address, which no client can call"),
            parsed => parsed,
        };
        let url = match parsed {
            Ok(url) => url,
            Err(problem) => {
                let message = format!("{label} {problem}");
                return self.report(&INVALID_URL, node.place, &message, ABSOLUTE_URL_HELP);
            }
        };
        let is_meant_local = self.options.local && url.is_loopback();
        let fault =
            check.text(text).filter(|fault| !is_meant_local || fault.rule.id == INVALID_URL.id);
        if fault.is_some() || !matches!(field.kind, Kind::Endpoint(_)) {
            return self.fault(fault, node, field);
        }
        if url.is_loopback() && !is_meant_local {
            let help = "declare the production URL, and move the card for a local run with \
                        `CARD.at(base_url)` or `--base-url`";
            let message = format!("{label} is on loopback, where no other machine can reach it");
            self.report(&LOCAL_URL, node.place, &message, help);
        }
        let endings = [
            "/message:send",
            "/message:stream",
            "/message/send",
            "/message/stream",
            "/tasks/send",
            WELL_KNOWN_PATH,
            "/.well-known/agent.json",
        ];
        let path = url.path.trim_end_matches('/');
        if let Some(ending) = endings.iter().find(|ending| path.ends_with(**ending)) {
            let help = "give the API's base URL: clients add the operation themselves";
            self.report(&OPERATION_URL, node.place, &format!("{label} ends in `{ending}`"), help);
        }
    }

    pub(super) fn tags(&mut self, tags: &[Node], field: &Field) {
        let mut seen = HashSet::new();
        self.each(tags, &mut |checker, tag| match &tag.value {
            &Value::Deferred(expression) => checker.defer(expression, Check::Tags, field),
            Value::Text(text) if is_blank(text) => checker.fault(blank_tag(text), tag, field),
            Value::Text(text) if !seen.insert(text.clone()) => {
                let message = format!("the tag {} is repeated", quoted(text));
                checker.report(&DUPLICATE_TAG, tag.place, &message, "remove the repeat");
            }
            _ => {}
        });
    }
}
