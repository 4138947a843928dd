//! Applies the rules to a skill.

use a2a_card_core::json::{Member, Node};
use a2a_card_core::rules::catalog::{
    DUPLICATE_KEY, NEEDS_MANIFEST, Rule, UNDECLARED_SCHEME, UNLISTED_SKILL, WRONG_TYPE,
};
use a2a_card_core::rules::v1_0::{REQUIRED_SCHEMES, REQUIREMENTS};
use a2a_card_core::rules::{DEFAULT_MAX_BYTES, check_skill};
use proc_macro2::{Span, TokenStream};

use super::read::{Setting, Skill};
use crate::enforce::enforce;
use crate::errors::Mistake;

pub struct CheckedSkill<'a> {
    /// Statements that report its mistakes.
    pub checks: TokenStream,
    /// The schemes that each manifest which takes the skill must declare.
    pub required_schemes: Vec<&'a str>,
    /// The tool must see that some card lists it.
    pub must_be_listed: bool,
}

/// `schemes` are its manifest's, if a manifest collects it and could read them.
pub fn check<'a>(skill: &'a Skill, schemes: Option<&Node>) -> CheckedSkill<'a> {
    let options = &skill.shared.options;
    let applies = |rule: &Rule| !rule.is_allowed_by(&options.allow);
    let verdict = check_skill(&skill.json, schemes, options);
    CheckedSkill {
        checks: enforce(&skill.reader, verdict, &skill.shared, DEFAULT_MAX_BYTES),
        required_schemes: if applies(&UNDECLARED_SCHEME) {
            required_schemes(&skill.json, schemes)
        } else {
            Vec::new()
        },
        must_be_listed: matches!(skill.setting, Setting::Alone) && applies(&UNLISTED_SKILL),
    }
}

pub fn misplaced(span: Span) -> Mistake {
    let message = "`#[skill]` goes on a function or a method";
    Mistake::new(span, &WRONG_TYPE, message, "move it to the handler that does the work")
}

pub fn in_trait_impl(span: Span) -> Mistake {
    let message = "a `#[skill]` in a trait impl needs a `#[manifest]` to collect it";
    let help = "put the `#[manifest(…)]` on this impl block, or move the `#[skill]` to a method of \
                the type's own impl block";
    Mistake::new(span, &NEEDS_MANIFEST, message, help)
}

pub fn repeated(span: Span) -> Mistake {
    let help = "give each skill a handler of its own, which may call a shared function";
    Mistake::new(span, &DUPLICATE_KEY, "this handler has more than one `#[skill]`", help)
}

/// The schemes for const evaluation to look for, less those reported as undeclared already.
fn required_schemes<'a>(skill: &'a Node, declared: Option<&Node>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for requirement in skill.items_at(REQUIREMENTS.key) {
        for Member { key, .. } in requirement.members_at(REQUIRED_SCHEMES.key) {
            if declared.is_none_or(|declared| declared.has(key)) && !names.contains(&key.as_str()) {
                names.push(key.as_str());
            }
        }
    }
    names
}
