//! What a rule is.

use std::fmt;

/// How much a [`Finding`](crate::Finding) matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Clients or registries will refuse or misread the card.
    Error,
    /// The card works, but probably not as meant.
    Warning,
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

pub struct Rule {
    pub id: &'static str,
    pub level: Level,
    pub summary: &'static str,
    pub explanation: &'static str,
    /// The section of a spec, or the registry's page, that it rests on.
    pub source: &'static str,
}

impl Rule {
    pub fn is_allowed_by(&self, allow: &[String]) -> bool {
        allow.iter().any(|id| id == self.id)
    }
}
