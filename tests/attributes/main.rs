//! The attributes on Rust as people write it. The lints here are part of the test.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unreachable_pub, unused_qualifications, clippy::pedantic)]

pub mod allowed;
pub mod conditional;
pub mod const_values;
pub mod doc_links;
pub mod elsewhere;
pub mod generated;
pub mod generics;
pub mod long_values;
pub mod lookalikes;
pub mod lookups;
pub mod nested_manifests;
pub mod scopes;

use a2a_card::{Card, Skill};

/// The ids on `card`, once the card is seen to be valid and to agree with `skills()`.
fn ids(card: Card) -> Vec<&'static str> {
    let model = card.model();
    assert_eq!(model.check(), []);
    let ids: Vec<_> = card.skills().iter().map(Skill::id).collect();
    assert_eq!(ids, model.skills.iter().map(|skill| &skill.id).collect::<Vec<_>>());
    ids
}
