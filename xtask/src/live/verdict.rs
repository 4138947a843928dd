//! The result of one check.

use a2a_card_core::rules::catalog::Rule;
use a2a_card_core::{Finding, Level};

pub enum Verdict {
    Fine(String),
    /// A lie, or a doubt.
    Found(Finding),
    /// What was not checked, and why.
    Skipped(String),
}

impl Verdict {
    pub fn failed(rule: &Rule, message: &str, help: &str) -> Self {
        Self::found(rule, Level::Error, message, help)
    }

    /// For what an honest agent might do too, whatever the level of the rule.
    pub fn doubtful(rule: &Rule, message: &str, help: &str) -> Self {
        Self::found(rule, Level::Warning, message, help)
    }

    fn found(rule: &Rule, level: Level, message: &str, help: &str) -> Self {
        let mut finding = Finding::new(rule, message, help);
        finding.level = level;
        Self::Found(finding)
    }
}
