//! `allow` holds in const evaluation as it does for literals.

use a2a_card::{manifest, skill};

use crate::ids;

const SPACED: &str = "track parcel";
const RELATIVE: &str = "/a2a";

/// Tracks.
#[skill(id = SPACED, tags = ["a"], allow = ["duplicate-tag", "invalid-skill-id"])]
pub fn track() {}

/// Refunds.
#[skill(tags = ["a"], security("elsewhere" = []), allow = ["undeclared-scheme"])]
pub fn refund() {}

/// Audits.
#[skill(tags = ["a"], extended)]
pub fn audit() {}

/// A desk.
pub struct Desk;

/// A desk.
#[manifest(
    name = "Desk", interface(url = RELATIVE), icon_url = RELATIVE,
    capabilities(extended_agent_card = false),
    skills(track, refund, audit),
    allow = ["invalid-url", "wrong-type"],
)]
impl Desk {}

/// Has literals where the other has consts.
pub struct Twin;

/// A desk.
#[manifest(
    name = "Desk", interface(url = "/a2a"), icon_url = "/a2a",
    capabilities(extended_agent_card = false),
    allow = ["invalid-url", "invalid-skill-id", "undeclared-scheme"],
)]
impl Twin {
    /// Tracks.
    #[skill(id = "track parcel", tags = ["a"])]
    pub fn track() {}

    /// Refunds.
    #[skill(tags = ["a"], security("elsewhere" = []))]
    pub fn refund() {}
}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), allow = ["invalid-skill-id"])]
pub mod heirs {
    /// Tracks.
    #[a2a_card::skill(id = super::SPACED, tags = ["a"])]
    pub fn track() {}
}

#[test]
fn an_allowed_const_gives_the_card_of_the_same_literal() {
    assert_eq!(ids(Desk::CARD), [SPACED, "refund"]);
    assert_eq!(Desk::CARD.json(), Twin::CARD.json());
}

#[test]
fn a_collected_skill_inherits_the_list() {
    assert_eq!(ids(heirs::CARD), [SPACED]);
}
