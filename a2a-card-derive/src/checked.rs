//! What the rules make of an attribute, tied to its tokens again.

use a2a_card_core::rules::{Deferral, Options, Verdict};

use crate::arguments::Reading;
use crate::errors::Mistake;

pub struct Checked {
    pub mistakes: Vec<Mistake>,
    /// The checks of values that only const evaluation knows.
    pub deferrals: Vec<Deferral>,
}

impl Checked {
    pub fn new(
        reading: &Reading,
        Verdict { findings, mut deferrals, .. }: Verdict,
        options: &Options,
    ) -> Self {
        let mut mistakes = reading.mistakes.clone();
        // What could not be read would be left off the card, be it a misspelt `security(..)`.
        for Mistake { finding, .. } in &mut mistakes {
            if options.allow.iter().any(|id| id == finding.rule) {
                finding.help.push_str("; `allow` does not cover what the attribute cannot read");
            }
        }
        for finding in findings {
            if finding.is_error() {
                mistakes.push(Mistake { extent: reading.extent(finding.place), finding });
            }
        }
        deferrals.retain(|deferral| reading.expressions[deferral.expression].checked);
        Self { mistakes, deferrals }
    }
}
