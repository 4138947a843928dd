//! Rules on URLs and on the addresses of interfaces.

use super::address::{grpc_target, is_inline_image};
use super::catalog::{INVALID_URL, LOCAL_URL, OPERATION_URL, Rule};
use super::checker::Checker;
use super::essential::{ABSOLUTE_URL_HELP, Check};
use super::schema::{Field, Kind};
use super::values::core_binding;
use crate::json::Node;
use crate::url::{Url, WELL_KNOWN_PATH};

/// Of every version of A2A. `/tasks` is left out, as it may well be an agent's own path.
const OPERATION_PATHS: &[&str] = &[
    "/message:send",
    "/message:stream",
    "/message/send",
    "/message/stream",
    "/tasks/send",
    "/tasks/sendSubscribe",
];

/// Where the versions of A2A and the hosting platforms serve a public or an extended card.
const CARD_PATHS: &[&str] = &[
    WELL_KNOWN_PATH,
    "/.well-known/agent-card",
    "agent-card.json",
    "agent_card.json",
    "/agent.json",
    "/v1/card",
    "/extendedAgentCard",
    "/authenticatedExtendedCard",
    "/agentCard/v0.3",
    "/agentCard/v1.0",
];

#[inline]
pub(super) fn address_check(binding: Option<&Node>, address: &Node) -> Check {
    let Some(binding) = binding else { return Check::Url };
    match binding.text().map(core_binding) {
        Some(Some("GRPC")) => Check::GrpcAddress,
        Some(Some(_)) => Check::Url,
        // An unreadable binding has its own finding, and may have been meant as any.
        None if address
            .text()
            .is_none_or(|url| !url.contains("://") || grpc_target(url).is_some()) =>
        {
            Check::GrpcAddress
        }
        _ => Check::CustomAddress,
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn url(&mut self, text: &str, node: &Node, field: &Field, check: Check) {
        let label = self.label(field);
        let absolute = match (check, grpc_target(text)) {
            (Check::IconUrl, _) if is_inline_image(text) => return,
            (Check::GrpcAddress, Some(target)) => &format!("https://{target}"),
            (Check::GrpcAddress, None) if !text.contains("://") => {
                return self.fault(check.text(text), node, field);
            }
            _ => text,
        };
        let parsed = Url::parse(absolute);
        let problem = match &parsed {
            Ok(url) => {
                url.is_wildcard().then_some("is a wildcard address, which no client can call")
            }
            Err(problem) => Some(*problem),
        };
        if let Some(problem) = problem.filter(|_| !self.allows(&INVALID_URL)) {
            let message = format!("{label} {problem}");
            return self.report(&INVALID_URL, node.place, &message, ABSOLUTE_URL_HELP);
        }
        let is_meant_local = self.options.local && parsed.as_ref().is_ok_and(Url::is_loopback);
        let is_excused =
            |rule: &Rule| self.allows(rule) || (is_meant_local && rule.id != INVALID_URL.id);
        if let Some(fault) = check.text(text).filter(|fault| !is_excused(fault.rule)) {
            return self.fault(Some(fault), node, field);
        }
        self.placeholder(text, node, field);
        if let (Ok(url), Kind::Endpoint(_)) = (parsed, field.kind) {
            self.endpoint(&url, node, &label);
        }
    }

    #[inline]
    fn endpoint(&mut self, url: &Url, node: &Node, label: &str) {
        if url.may_be_loopback() && !self.options.local {
            let help = "declare the production URL, and move the card for a local run with \
                        `CARD.at(base_url)` or `--base-url`";
            let message = format!("{label} is on loopback, where no other machine can reach it");
            self.report(&LOCAL_URL, node.place, &message, help);
        }
        let path = url.path.trim_end_matches('/').to_lowercase().replace("%3a", ":");
        let ending = |endings: &[&'static str]| {
            endings.iter().copied().find(|ending| path.ends_with(&ending.to_lowercase()))
        };
        if let Some(ending) = ending(OPERATION_PATHS) {
            let help = "give the API's base URL: clients add the operation themselves";
            self.report(&OPERATION_URL, node.place, &format!("{label} ends in `{ending}`"), help);
        } else if let Some(ending) = ending(CARD_PATHS) {
            let message = format!("{label} ends in `{ending}`, which is the address of a card");
            let help = "give the URL that takes the agent's messages";
            self.report(&OPERATION_URL, node.place, &message, help);
        }
    }
}
