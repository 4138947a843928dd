//! What the rules make of an attribute, tied to its tokens again.

use a2a_card_core::rules::{Deferral, Verdict};

use crate::arguments::Reading;
use crate::errors::Mistake;

pub struct Checked {
    pub mistakes: Vec<Mistake>,
    /// The checks of values that only const evaluation knows.
    pub deferrals: Vec<Deferral>,
}

impl Checked {
    pub fn new(reading: &Reading, Verdict { findings, mut deferrals }: Verdict) -> Self {
        let mut mistakes = reading.mistakes.clone();
        for finding in findings {
            if finding.is_error() {
                mistakes.push(Mistake { extent: reading.extent(finding.place), finding });
            }
        }
        deferrals.retain(|deferral| reading.expressions[deferral.expression].checked);
        Self { mistakes, deferrals }
    }
}
