//! What a card's source said about its rules, carried along with the model.

use crate::Finding;
use crate::json::Node;
use crate::rules::{self, DEFAULT_MAX_BYTES, Options, RuleSet};

#[derive(Clone)]
pub struct Policy {
    pub options: Options,
    /// Pairs of a skill's id and a rule that it allows.
    pub(crate) skill_allow: Vec<(String, String)>,
    pub(crate) extended_ids: Vec<String>,
    /// An interface's URL as `at` made it, and the warning that holds while the card has it.
    pub doubted_url: Option<(String, Finding)>,
}

impl Default for Policy {
    #[inline]
    fn default() -> Self {
        let options = Options { max_bytes: Some(DEFAULT_MAX_BYTES), ..Options::default() };
        Self { options, skill_allow: Vec::new(), extended_ids: Vec::new(), doubted_url: None }
    }
}

/// Two cards with the same JSON are equal, wherever they came from.
impl PartialEq for Policy {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Policy {
    #[inline]
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Policy {
    #[inline]
    pub fn check(&self, card: &Node) -> Vec<Finding> {
        let mut findings = rules::check(card, RuleSet::V1_0, &self.options);
        findings.retain(|finding| {
            let skill = skill_index(finding).and_then(|index| card.items_at("skills").get(index));
            let id = skill.and_then(|skill| skill.text_at("id"));
            !self
                .skill_allow
                .iter()
                .any(|(skill, rule)| Some(&**skill) == id && rule == finding.rule)
        });
        findings.extend(self.url_warning(card));
        findings
    }

    #[inline]
    fn url_warning(&self, card: &Node) -> Option<Finding> {
        let (url, warning) = self.doubted_url.as_ref()?;
        let mut interfaces = card.items_at("supportedInterfaces").iter();
        let index = interfaces.position(|interface| interface.text_at("url") == Some(url))?;
        let pointer = format!("/supportedInterfaces/{index}/url");
        let is_allowed = self.options.allow.iter().any(|id| id == warning.rule);
        (!is_allowed).then(|| Finding { pointer, ..warning.clone() })
    }
}

/// The position of the skill that a finding is about.
#[inline]
pub fn skill_index(finding: &Finding) -> Option<usize> {
    finding.pointer.strip_prefix("/skills/")?.split('/').next()?.parse().ok()
}
