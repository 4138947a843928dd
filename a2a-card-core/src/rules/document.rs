//! Runs one rule set over a finished document.

use super::checker::{Checker, Verdict};
use super::options::{Options, RuleSet};
use super::schema::{Kind, required};
use super::v1_0;
use crate::Finding;
use crate::json::Node;

#[inline]
pub fn check(document: &Node, rule_set: RuleSet, options: &Options) -> Vec<Finding> {
    judge(document, rule_set, options).findings
}

/// As [`check`], with the counts. Without the feature `review`, only 1.0 has rules.
#[inline]
pub fn judge(document: &Node, rule_set: RuleSet, options: &Options) -> Verdict {
    let mut checker = Checker::new(options);
    checker.rule_set = rule_set;
    checker.anywhere(document);
    match rule_set {
        RuleSet::V1_0 => {
            checker.object(document, &v1_0::CARD);
            checker.card_relations(document);
        }
        #[cfg(feature = "review")]
        RuleSet::V0_3 => {
            checker.object(document, &super::v0_3::CARD);
            checker.card_relations(document);
        }
        #[cfg(feature = "review")]
        RuleSet::Toolspec => {
            checker.object(document, &super::toolspec::TOOL_LIST);
            checker.duplicate_ids(document, "tools", "name");
        }
        #[cfg(not(feature = "review"))]
        RuleSet::V0_3 | RuleSet::Toolspec => {}
    }
    checker.size(document);
    #[cfg(feature = "review")]
    if options.google {
        checker.google(document, rule_set);
    }
    let mut verdict = checker.verdict;
    if let Some(most) = options.most_findings {
        let mut room = most.saturating_sub(verdict.errors);
        verdict.findings.retain(|finding| {
            let is_kept = finding.is_error() || room > 0;
            room -= usize::from(is_kept && !finding.is_error());
            is_kept
        });
    }
    verdict
}

/// Holds a deployment's base URL to the rules for a URL on a card.
#[inline]
pub fn check_base_url(base_url: &str, options: &Options) -> Vec<Finding> {
    let mut checker = Checker::new(options);
    let url = Node::from(base_url);
    checker.anywhere(&url);
    checker.field(&url, &required("base_url", Kind::Url, v1_0::ENDPOINT_EXAMPLE), None);
    checker.verdict.findings
}
