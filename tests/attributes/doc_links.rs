//! Rustdoc links in the comment that describes a skill or an agent.

use a2a_card::{manifest, skill};

/// A rental.
pub struct Rental;

/// Lends a [`Rental`] under [the terms].
///
/// [the terms]: https://a.example/terms
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(listed, explicit))]
impl Rental {
    /// Books `days[0]` as a [list][vec], or gives an [error](std::fmt::Error).
    ///
    /// [vec]: Vec
    #[skill(tags = ["a"])]
    pub fn book() {}
}

/**
 * Calls [`Rental::book()`], which is [optional].
 */
#[skill(tags = ["a"])]
pub fn listed() {}

/// Is overridden.
#[skill(description = "Keeps [`Rental`].", tags = ["a"])]
pub fn explicit() {}

#[test]
fn links_reach_the_card_as_text() {
    let card = Rental::CARD.model();
    assert_eq!(card.description, "Lends a Rental under [the terms](https://a.example/terms).");
    let descriptions: Vec<_> = card.skills.iter().map(|skill| &skill.description).collect();
    assert_eq!(
        descriptions,
        [
            "Books `days[0]` as a list, or gives an error.",
            "Calls Rental::book(), which is [optional].",
            "Keeps [`Rental`].",
        ]
    );
    assert_eq!(LISTED_SKILL.description(), descriptions[1]);
}
