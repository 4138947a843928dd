//! What a card's source said about its rules, carried along with the model.

use crate::Finding;
use crate::json::Node;
use crate::model::AgentCard;
use crate::record::CardRecord;
use crate::rules::{self, DEFAULT_MAX_BYTES, Options, RuleSet};

#[derive(Clone)]
pub struct Policy {
    pub options: Options,
    /// Pairs of a skill's id and a rule that it allows.
    skill_allow: Vec<(String, String)>,
    extended_ids: Vec<String>,
}

impl Default for Policy {
    fn default() -> Self {
        let options = Options { max_bytes: Some(DEFAULT_MAX_BYTES), ..Options::default() };
        Self { options, skill_allow: Vec::new(), extended_ids: Vec::new() }
    }
}

/// Two cards with the same JSON are equal, wherever they came from.
impl PartialEq for Policy {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Policy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

impl Policy {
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
        findings
    }
}

/// The position of the skill that a finding is about.
pub fn skill_index(finding: &Finding) -> Option<usize> {
    finding.pointer.strip_prefix("/skills/")?.split('/').next()?.parse().ok()
}

impl CardRecord {
    /// `None` if there is no such card, or it is not of the model's shape.
    #[inline]
    pub fn model(&self, extended: bool) -> Option<AgentCard> {
        let json = if extended { self.extended_json.as_ref()? } else { &self.json };
        let mut model: AgentCard = serde_json::from_str(json).ok()?;
        let policy = &mut model.policy;
        policy.options.attributes = true;
        policy.options.allow.clone_from(&self.allow);
        // Registries never see the extended card.
        policy.options.max_bytes = (!extended).then_some(self.max_bytes);
        for (member, skill) in self.members_of(extended).zip(&model.skills) {
            for rule in &member.allow {
                policy.skill_allow.push((skill.id.clone(), rule.clone()));
            }
            if member.extended {
                policy.extended_ids.push(skill.id.clone());
            }
        }
        Some(model)
    }
}

impl AgentCard {
    /// Applies every A2A 1.0 rule, for a model that was edited or loaded.
    ///
    /// A model that came from a `CARD` keeps its `max_bytes` and `allow` lists.
    /// Any other has a limit of 10,000 bytes, which signatures count towards.
    #[inline]
    #[must_use]
    pub fn check(&self) -> Vec<Finding> {
        self.policy.check(&Node::from(&self.to_value()))
    }

    #[inline]
    pub(crate) fn to_value(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("the model's maps have text keys")
    }

    /// The compact JSON, less any skill that the source marked `extended`.
    #[doc(hidden)]
    #[inline]
    pub fn __into_public_json(mut self) -> String {
        let count = self.skills.len();
        self.skills.retain(|skill| !self.policy.extended_ids.contains(&skill.id));
        if self.skills.len() < count {
            self.signatures.clear();
        }
        serde_json::to_string(&self).expect("the model's maps have text keys")
    }
}
