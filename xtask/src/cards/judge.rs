//! Every finding on a document.

use a2a_card_core::Finding;
use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::NOT_A_CARD;
use a2a_card_core::rules::{self, Options, RuleSet, recognize};

/// By `rule_set` or else by the version that it looks like.
pub fn judge(
    parsed: &Result<Node, Finding>,
    rule_set: Option<RuleSet>,
    options: &Options,
) -> Vec<Finding> {
    let root = match parsed {
        Ok(root) => root,
        Err(finding) => return vec![finding.clone()],
    };
    let mistaken = match rule_set {
        Some(RuleSet::Toolspec) => recognize::not_a_tool_list(root),
        _ => recognize::not_a_card(root),
    };
    match mistaken.filter(|_| !NOT_A_CARD.is_allowed_by(&options.allow)) {
        Some(finding) => vec![finding],
        None => {
            rules::check(root, rule_set.unwrap_or_else(|| recognize::card_version(root)), options)
        }
    }
}

/// What a conversion could not repair. How large a card may be is for `validate` to say.
pub fn converted(parsed: &Result<Node, Finding>, rule_set: RuleSet, local: bool) -> Vec<Finding> {
    judge(parsed, Some(rule_set), &Options { local, ..Options::default() })
}
