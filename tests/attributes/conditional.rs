//! `cfg` and `cfg_attr`. `test` is the predicate that holds.

use a2a_card::{manifest, skill};

use crate::ids;

/// A desk.
pub struct Desk;

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills(#[cfg(not(test))] absent, #[cfg(test)] listed, by_cfg_attr),
)]
impl Desk {
    /// Off.
    #[cfg(not(test))]
    #[skill(id = "search", tags = [])]
    pub fn slow_search(&self) {}

    /// On.
    #[skill(id = "search", tags = ["a"])]
    #[cfg(test)]
    pub fn fast_search(&self) {}

    /// Either.
    #[cfg_attr(not(test), skill(id = "off", tags = ["a"]))]
    #[cfg_attr(test, inline, cfg_attr(all(), skill(id = "on", tags = ["a"])))]
    pub fn either(&self) {}

    /// Removed by a `cfg` inside a `cfg_attr`.
    #[cfg_attr(test, cfg(not(test)))]
    #[skill(tags = ["a"])]
    pub fn removed(&self) {}
}

/// Absent.
#[skill(tags = ["a"])]
#[cfg(not(test))]
pub fn absent() {}

/// Listed.
#[skill(tags = ["a"])]
pub fn listed() {}

/// Listed.
#[cfg_attr(test, skill(tags = ["a"]))]
pub fn by_cfg_attr() {}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
pub mod gated {
    /// Off.
    #[cfg(not(test))]
    pub mod off {
        /// Tracks.
        #[a2a_card::skill(tags = ["a"], extended)]
        pub fn track() {}
    }

    /// Tracks.
    #[a2a_card::skill(tags = ["a"])]
    pub fn track() {}
}

#[test]
fn only_active_handlers_are_on_the_card() {
    assert_eq!(ids(Desk::CARD), ["search", "on", "listed", "by-cfg-attr"]);
    assert_eq!(Desk::CARD.skills()[0].description(), "On.");
}

#[test]
fn an_inactive_extended_skill_leaves_no_trace() {
    assert_eq!(ids(gated::CARD), ["track"]);
    assert_eq!(gated::CARD.extended_json(), None);
    assert_eq!(gated::CARD.model().capabilities.extended_agent_card, Some(false));
}
