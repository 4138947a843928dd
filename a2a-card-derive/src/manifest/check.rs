//! Applies the rules to a manifest, and chooses those that must wait for its skills.

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::{CARD_TOO_LARGE, Rule, UNDECLARED_SCHEME, WRONG_TYPE};
use a2a_card_core::rules::check_manifest;
use proc_macro2::Span;

use super::read::{Manifest, Target};
use crate::checked::Checked;
use crate::errors::Mistake;

/// A check of the whole card, which only const evaluation sees.
pub enum CardCheck<'a> {
    UniqueIds,
    HasSkills,
    Schemes { declared: &'a Node },
    Size,
    NothingExtended,
    AllDispatched,
}

pub struct CheckedManifest<'a> {
    pub values: Checked,
    /// The most bytes that the public card may have.
    pub limit: usize,
    /// Each with the token that its failure underlines.
    pub card_checks: Vec<(Span, CardCheck<'a>)>,
}

pub fn check<'a>(manifest: &'a Manifest, target: &Target) -> CheckedManifest<'a> {
    let verdict = check_manifest(&manifest.card, &manifest.shared.options);
    let mut values = Checked::new(&manifest.reading, verdict, &manifest.shared.options);
    if matches!(target, Target::Type(owner) if owner.is_foreign) && !manifest.names_card {
        let message = "this type cannot have an associated `CARD`";
        let help = "add `card = NAME` to get a free const instead";
        values.mistakes.push(Mistake::new(target.extent(), &WRONG_TYPE, message, help));
    }
    // The target's `usize` may have 32 bits.
    let is_unlimited = CARD_TOO_LARGE.is_allowed_by(&manifest.shared.options.allow);
    let limit = if is_unlimited { u32::MAX as usize } else { manifest.limit() };
    CheckedManifest { values, limit, card_checks: card_checks(manifest, target.extent().0) }
}

pub fn misplaced() -> Mistake {
    let message = "`#[manifest]` goes on an impl block, an inline module, a struct or an enum";
    let help = "move it to the block that holds the handlers, or to a unit struct with `skills(…)`";
    Mistake::new(Span::call_site(), &WRONG_TYPE, message, help)
}

fn card_checks(manifest: &Manifest, target: Span) -> Vec<(Span, CardCheck<'_>)> {
    let applies = |rule: &Rule| !rule.is_allowed_by(&manifest.shared.options.allow);
    let skills = manifest.skills_key.unwrap_or(target);
    let mut checks = vec![(skills, CardCheck::UniqueIds)];
    if !manifest.may_lack_skills {
        checks.push((skills, CardCheck::HasSkills));
    }
    if let Some(declared) = manifest.schemes().filter(|_| applies(&UNDECLARED_SCHEME)) {
        checks.push((skills, CardCheck::Schemes { declared }));
    }
    checks.push((manifest.max_bytes.map_or(target, |(_, span)| span), CardCheck::Size));
    if let Some(span) = manifest.denies_extended.filter(|_| applies(&WRONG_TYPE)) {
        checks.push((span, CardCheck::NothingExtended));
    }
    checks.extend(manifest.shared.dispatch.map(|span| (span, CardCheck::AllDispatched)));
    checks
}
