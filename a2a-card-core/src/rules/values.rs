//! Rules on single values: bindings, versions, modes and tags.

use std::collections::HashSet;

use super::catalog::{
    DUPLICATE_TAG, INVALID_MEDIA_TYPE, MISSPELT_BINDING, PATCH_VERSION, WRONG_TYPE,
};
use super::checker::Checker;
use super::essential::{Check, Fault, blank_tag, is_blank};
use super::finding::quoted;
use super::media_type::{is_media_type, meant_media_type};
use super::schema::{Field, Kind, Presence};
use crate::json::{Node, Value};
use crate::naming::{folded, nearest};

pub const CORE_BINDINGS: [&str; 3] = ["JSONRPC", "GRPC", "HTTP+JSON"];

/// The core binding that `binding` is another name of, beyond doubt.
#[inline]
pub fn respelt_binding(binding: &str) -> Option<&'static str> {
    match folded(binding).as_str() {
        "jsonrpc" | "jsonrpc2" | "jsonrpc20" | "jsonrpchttp" | "httpjsonrpc" => Some("JSONRPC"),
        "httpjson" | "httpsjson" | "jsonhttp" | "rest" | "restful" | "restjson" | "httprest" => {
            Some("HTTP+JSON")
        }
        "grpc" => Some("GRPC"),
        _ => None,
    }
}

/// The core binding that `binding` is, or is a near miss of.
#[inline]
pub fn core_binding(binding: &str) -> Option<&'static str> {
    respelt_binding(binding).or_else(|| match folded(binding).as_str() {
        "http" | "https" => Some("HTTP+JSON"),
        // Two letters more name a transport of its own, as in `JSONRPC+WS`. And one
        // letter away from GRPC are other protocols, such as tRPC.
        typed => nearest(binding, &["JSONRPC", "HTTP+JSON"])
            .filter(|meant| typed.len() < folded(meant).len() + 2),
    })
}

/// `1.0` for both `1.0` and `1.0.2`.
#[inline]
pub fn major_minor(version: &str) -> Option<&str> {
    let is_number =
        |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = version.splitn(3, '.');
    let (major, minor) = (parts.next().filter(is_number)?, parts.next().filter(is_number)?);
    let has_patch_number = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
    parts.next().is_none_or(has_patch_number).then(|| &version[..major.len() + 1 + minor.len()])
}

impl Checker<'_> {
    #[inline]
    pub(super) fn fault(&mut self, fault: Option<Fault>, node: &Node, field: &Field) {
        if let Some(Fault { rule, problem, help }) = fault {
            self.report(rule, node.place, &format!("{} {problem}", self.label(field)), help);
        }
    }

    #[inline]
    pub(super) fn checked_text(&mut self, text: &str, node: &Node, field: &Field, check: Check) {
        let is_url = matches!(field.kind, Kind::Url | Kind::IconUrl | Kind::Endpoint(_));
        match (is_blank(text), field.presence) {
            (true, Presence::Required | Presence::Advised) => {
                self.fault(check.text(text), node, field)
            }
            (true, Presence::Implicit) if text.is_empty() => {}
            _ if is_url => self.url(text, node, field, check),
            _ => {
                self.fault(check.text(text), node, field);
                self.text(text, node, field.kind, field);
            }
        }
    }

    #[inline]
    pub(super) fn text(&mut self, text: &str, node: &Node, kind: Kind, field: &Field) {
        let (rule, problem, help) = match kind {
            // Beside other tags, `TODO` is a topic.
            Kind::Text | Kind::SkillId if !matches!(field.kind, Kind::Tags) => {
                return self.placeholder(text, node, field);
            }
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
            Kind::ProtocolVersion | Kind::Release => match major_minor(text) {
                Some(short) if short == text || matches!(kind, Kind::Release) => return,
                Some(short) => (
                    &PATCH_VERSION,
                    "has a patch number".into(),
                    format!("write {}", quoted(short)),
                ),
                None => (
                    &WRONG_TYPE,
                    "is no protocol version".into(),
                    format!("write it in numbers, such as `{}`", field.example.trim_matches('"')),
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

    #[inline]
    pub(super) fn tags(&mut self, tags: &[Node], field: &Field) {
        let mut seen = HashSet::new();
        self.each(tags, &mut |checker, tag| match &tag.value {
            &Value::Deferred(expression) => checker.defer(expression, Check::Tags, field),
            Value::Text(text) if is_blank(text) => checker.fault(blank_tag(text), tag, field),
            Value::Text(text) if tags.len() == 1 => checker.placeholder(text, tag, field),
            Value::Text(text) if !seen.insert(text.trim().to_lowercase()) => {
                let message =
                    format!("the tag {} is repeated, in this or another letter case", quoted(text));
                checker.report(&DUPLICATE_TAG, tag.place, &message, "remove the repeat");
            }
            _ => {}
        });
    }
}
