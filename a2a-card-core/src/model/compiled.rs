//! A model that comes from a record, and knows what its source said.

use super::agent::AgentCard;
use crate::record::CardRecord;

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
