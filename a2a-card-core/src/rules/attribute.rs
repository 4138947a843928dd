//! Runs the rules over what an attribute says.

use super::checker::{Checker, Verdict};
use super::options::Options;
use super::{security, v1_0};
use crate::json::Node;

/// Checks a `#[skill]`, against its manifest's `securitySchemes` if those are known.
#[inline]
pub fn check_skill(skill: &Node, schemes: Option<&Node>, options: &Options) -> Verdict {
    let mut checker = Checker::new(options);
    checker.anywhere(skill);
    checker.object(skill, &v1_0::SKILL);
    if let Some(schemes) = schemes
        && skill.has("securityRequirements")
    {
        checker.requirements(skill, &security::Declared::new(schemes.members()));
    }
    checker.verdict
}

/// Checks a `#[manifest]`, whose skills are still deferred.
#[inline]
pub fn check_manifest(card: &Node, options: &Options) -> Verdict {
    let mut checker = Checker::new(options);
    checker.anywhere(card);
    checker.object(card, &v1_0::CARD);
    checker.card_relations(card);
    checker.verdict
}
