//! The ways in which a name in `skills(..)` or in a value may resolve.
#![allow(non_camel_case_types, non_upper_case_globals, clippy::module_inception)]

use a2a_card::{Skill, manifest, skill};

use crate::ids;

/// Has a module of its own name inside.
pub mod billing {
    /// Is empty.
    pub mod billing {}

    /// Refunds.
    #[a2a_card::skill(tags = ["a"])]
    pub(crate) fn refund() {}
}

mod hidden {
    /// Quotes.
    #[a2a_card::skill(tags = ["a"])]
    pub fn quote() {}

    /// Weighs.
    #[a2a_card::skill(tags = ["a"])]
    pub fn weigh() {}
}

mod globbed {
    pub(super) const brought: &str = "brought";

    /// Stamps.
    #[a2a_card::skill(tags = ["a"])]
    pub fn stamp() {}
}

pub use globbed::*;
use hidden::WEIGH_SKILL;

/// Re-exports a handler with its const.
pub mod api {
    pub use super::hidden::{QUOTE_SKILL, quote, weigh};
}

/// Is spelt like a module.
pub struct till;

impl till {
    /// Opens.
    #[skill(tags = ["a"])]
    pub fn open() {}
}

/// Has skills.
pub trait Counter {
    /// Is the implementer's to give.
    const COUNT_SKILL: Skill;

    /// Counts.
    fn count();

    /// Greets.
    #[skill(tags = ["a"])]
    fn greet() {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(
        billing::refund, api::quote, weigh, stamp, till::open, Self::greet, <Self as Counter>::count,
        #[cfg(any())] absent::handler, self::shadowed, crate::scopes::search,
    ),
)]
pub struct Desk;

impl Counter for Desk {
    /// Counts.
    #[skill(tags = ["a"])]
    fn count() {}
}

const lower: &str = "lower";
static kept: &str = "kept";
const PAIR: &[&str; 2] = &["a", "b"];
const DOUBLE: &&str = &"Double";

/// Is at the module's level.
#[skill(tags = [lower, kept, brought], examples = PAIR, name = DOUBLE)]
pub fn shadowed() {}

/// Has an item of its const's name.
#[skill(tags = [lower])]
#[must_use]
pub fn redeclares() -> &'static str {
    const lower: &str = "";
    lower
}

macro_rules! format {
    ($text:literal) => {
        concat!($text, ".")
    };
}

/// Takes its description from a macro that is const.
#[skill(tags = if cfg!(test) { &["a"] } else { &["a", "b"] }, description = format!("Formats"))]
pub fn formats() {}

#[test]
fn each_way_to_name_a_handler_finds_its_skill() {
    assert_eq!(
        ids(Desk::CARD),
        ["refund", "quote", "weigh", "stamp", "open", "greet", "count", "shadowed", "search"]
    );
    billing::refund();
}

#[test]
fn values_that_resemble_mistakes_are_taken() {
    assert_eq!(SHADOWED_SKILL.tags(), ["lower", "kept", "brought"]);
    assert_eq!((SHADOWED_SKILL.name(), SHADOWED_SKILL.examples()), ("Double", &PAIR[..]));
    assert_eq!(REDECLARES_SKILL.tags(), ["lower"]);
    assert_eq!((FORMATS_SKILL.description(), FORMATS_SKILL.tags()), ("Formats.", &["a"][..]));
}

#[test]
fn names_in_a_function_come_before_the_modules() {
    const lower: &str = "local";

    /// Is local.
    #[skill(id = "inner", tags = [lower])]
    fn shadowed() {}

    /// A desk.
    #[manifest(name = "Desk", interface(url = "https://a.example"), skills(shadowed))]
    struct Local;

    shadowed();
    assert_eq!(ids(Local::CARD), ["inner"]);
    assert_eq!(Local::CARD.skills()[0].tags(), ["local"]);
}
