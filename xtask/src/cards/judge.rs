//! The findings on a document.

use std::collections::HashSet;

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::catalog::{
    ADVISED_FIELD, DEPRECATED_FLOW, INVALID_JSON, MISSING_FIELD, NOT_A_CARD, Rule, WRONG_TYPE,
};
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{
    CAPABILITIES, CARD, EXTENSIONS, MAX_PARAMS_DEPTH, PARAMS, SCHEMES,
};
use a2a_card_core::rules::{self, Options, RuleSet, Verdict, recognize};
use a2a_card_core::{Finding, Level};

use super::convert::authentication;
use super::merged;

/// Nobody reads more, and each takes memory. The rest are counted.
const MOST_FINDINGS: usize = 1000;

type Parsed = Result<Node, Finding>;

/// By `rule_set`, or else by the version that it looks like.
pub fn judge(parsed: &Parsed, rule_set: Option<RuleSet>, options: Options) -> Verdict {
    let root = match parsed {
        Ok(root) => root,
        Err(finding) => return finding.clone().into(),
    };
    let mistaken = match rule_set {
        Some(RuleSet::Toolspec) => recognize::not_a_tool_list(root),
        _ => recognize::not_a_card(root),
    };
    if let Some(finding) = mistaken.filter(|_| !NOT_A_CARD.is_allowed_by(&options.allow)) {
        return finding.into();
    }
    let rule_set = rule_set.unwrap_or_else(|| recognize::card_version(root));
    rules::judge(root, rule_set, &Options { most_findings: Some(MOST_FINDINGS), ..options })
}

/// As [`judge`], for what a running agent gave, which may merge both versions.
pub fn served(parsed: &Parsed, rule_set: Option<RuleSet>, options: Options) -> Verdict {
    let is_merged = |card: &Node| {
        CARD.strays.iter().any(|stray| card.has(stray.key)) && merged::halves_agree(card)
    };
    let merged = !options.google && parsed.as_ref().is_ok_and(is_merged);
    judge(parsed, rule_set, Options { merged, ..options })
}

/// As [`served`], for the probe, which does not fail an agent for what its SDK does by itself:
/// the JS SDK writes each security scheme as it holds it, `{"scheme": {"$case": …}}`.
pub fn probed(parsed: &Parsed, options: Options) -> Verdict {
    let mut verdict = served(parsed, None, options);
    let schemes = parsed.as_ref().map_or(&[][..], |card| card.members_at(SCHEMES.key));
    let unions = schemes.iter().map(|scheme| &scheme.node);
    let unions = unions.filter(|node| node.get("scheme").is_some_and(|union| union.has("$case")));
    let places: HashSet<_> = unions.map(|node| node.place.start).collect();
    for finding in &mut verdict.findings {
        if finding.rule == WRONG_TYPE.id
            && finding.is_error()
            && places.contains(&finding.place.start)
        {
            finding.level = Level::Warning;
            finding.help = "only the JS SDK reads `$case`; have the card's route serve \
                            `AgentCard.toJSON(card)`"
                .into();
            verdict.errors -= 1;
            verdict.warnings += 1;
        }
    }
    verdict
}

/// By one rule of 1.0 alone.
pub fn by_rule(card: &Node, rule: &Rule) -> Verdict {
    rules::judge(
        card,
        RuleSet::V1_0,
        &Options { most_findings: Some(MOST_FINDINGS), ..Options::only(rule) },
    )
}

/// What a conversion could not repair. How large a card may be is for `validate` to say.
pub fn converted(parsed: &Parsed, rule_set: RuleSet, local: bool) -> Verdict {
    judge(parsed, Some(rule_set), Options { local, ..Options::default() })
}

/// An error if a conversion of `original` loses a scheme that guards the agent.
pub fn lost_authentication(original: &Node) -> Option<Finding> {
    let name = quoted(authentication::lost(original)?);
    let message = format!(
        "the agent's `authentication` has the scheme {name}, which the converted card lacks"
    );
    let help = "declare and require that scheme in the result, or first write it out in the old card, \
                as in `{\"schemes\": [{\"type\": \"apiKey\", \"in\": \"header\", \"name\": \"X-Key\"}]}`";
    Some(Finding::new(&MISSING_FIELD, &message, help))
}

/// What keeps the attributes for a converted card from compiling, and any warning.
pub fn imported(parsed: &Parsed) -> Verdict {
    let refused = [&DEPRECATED_FLOW, &ADVISED_FIELD];
    let allow = refused.map(|rule| rule.id.into()).into();
    // Not local, wherever the card came from: an attribute cannot hold a plain-HTTP URL.
    let mut verdict = judge(parsed, Some(RuleSet::V1_0), Options { allow, ..Options::default() });
    let Ok(card) = parsed else { return verdict };
    for mut finding in refused.into_iter().flat_map(|rule| by_rule(card, rule).findings) {
        finding.level = Level::Error;
        finding.message.push_str(", which attributes refuse");
        verdict.add(finding);
    }
    let extensions = card.get(CAPABILITIES.key).map_or(&[][..], |set| set.items_at(EXTENSIONS.key));
    for params in extensions.iter().filter_map(|extension| extension.get(PARAMS.key)) {
        if depth(params) > MAX_PARAMS_DEPTH {
            let message = format!("`params` nest over {MAX_PARAMS_DEPTH} levels deep");
            verdict.add(
                Finding::new(&INVALID_JSON, &message, "flatten the data").at("", params.place),
            );
        }
    }
    verdict
}

fn depth(node: &Node) -> usize {
    let children = node.items().iter().chain(node.members().iter().map(|member| &member.node));
    let is_nest = matches!(node.value, Value::List(_) | Value::Object(_));
    usize::from(is_nest) + children.map(depth).max().unwrap_or(0)
}
