//! Applies the rules to a model.

use super::agent::AgentCard;
use crate::Finding;
use crate::json::Node;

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
}
