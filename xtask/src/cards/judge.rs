//! Every finding on a document.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::catalog::{ADVISED_FIELD, DEPRECATED_FLOW, INVALID_JSON, NOT_A_CARD};
use a2a_card_core::rules::v1_0::{CAPABILITIES, EXTENSIONS, MAX_PARAMS_DEPTH, PARAMS};
use a2a_card_core::rules::{self, Options, RuleSet, recognize};
use a2a_card_core::{Finding, Level};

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

/// What keeps the attributes for a converted card from compiling, and any warning.
pub fn imported(parsed: &Result<Node, Finding>) -> Vec<Finding> {
    // Not local, wherever the card came from: an attribute cannot hold a plain-HTTP URL.
    let mut findings = converted(parsed, RuleSet::V1_0, false);
    for finding in findings
        .iter_mut()
        .filter(|finding| [DEPRECATED_FLOW.id, ADVISED_FIELD.id].contains(&finding.rule))
    {
        finding.level = Level::Error;
        finding.message.push_str(", which attributes refuse");
    }
    let capabilities = parsed.as_ref().ok().and_then(|card| card.get(CAPABILITIES.key));
    let extensions = capabilities.map_or(&[][..], |set| set.items_at(EXTENSIONS.key));
    for params in extensions.iter().filter_map(|extension| extension.get(PARAMS.key)) {
        if depth(params) > MAX_PARAMS_DEPTH {
            let message = format!("`params` nest over {MAX_PARAMS_DEPTH} levels deep");
            findings.push(
                Finding::new(&INVALID_JSON, &message, "flatten the data").at("", params.place),
            );
        }
    }
    findings
}

fn depth(node: &Node) -> usize {
    let children = node.items().iter().chain(node.members().iter().map(|member| &member.node));
    let is_nest = matches!(node.value, Value::List(_) | Value::Object(_));
    usize::from(is_nest) + children.map(depth).max().unwrap_or(0)
}
