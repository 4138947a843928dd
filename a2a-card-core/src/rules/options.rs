//! How a document is to be judged.

use super::catalog::{RULES, Rule};

pub const DEFAULT_MAX_BYTES: usize = 10_000;

#[derive(Clone, Default)]
pub struct Options {
    /// Ids of the rules that are turned off.
    pub allow: Vec<String>,
    /// The limit on the compact document, if it has one.
    pub max_bytes: Option<usize>,
    /// The size of the file that the document is stored in.
    pub file_bytes: Option<usize>,
    /// The card is for this machine, so loopback URLs are as meant.
    pub local: bool,
    /// The card was written as attributes, so help shows that syntax.
    pub attributes: bool,
    pub google: bool,
    /// The card merges two versions that agree, and a running agent gave it.
    pub merged: bool,
    /// How many findings to keep, if not all. Errors come first.
    pub most_findings: Option<usize>,
}

impl Options {
    /// With every other rule off.
    pub fn only(rule: &Rule) -> Self {
        let others = RULES.iter().filter(|other| other.id != rule.id);
        Self { allow: others.map(|other| other.id.into()).collect(), ..Self::default() }
    }
}

/// A document is judged by one of these, never by a blend.
#[derive(Clone, Copy, PartialEq)]
pub enum RuleSet {
    V1_0,
    V0_3,
    Toolspec,
}
