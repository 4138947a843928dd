//! A card of any version in another.

mod lift;
mod lift_security;
mod repair;
mod visit;

use a2a_card_core::downgrade::{Refusal, downgrade, drop_signatures};
use a2a_card_core::json::Node;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::{self, Options, RuleSet, recognize, v1_0};

pub use lift::lift;
pub use visit::visit;

/// Any card as a 1.0 card.
pub fn upgrade(original: &Node, notes: &mut Notes) -> Node {
    let mut card = original.clone();
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::respell(node, shape, pointer, notes)
    });
    lift(&mut card, notes);
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::repair(node, shape, pointer, notes)
    });
    if !notes.is_empty() {
        drop_signatures(&mut card, notes);
    }
    card
}

/// Any card as a 0.3 card.
pub fn to_0_3(original: &Node, notes: &mut Notes) -> Result<Node, Refusal> {
    // The way through 1.0 would lose what only 0.3 can say.
    if is_sound_0_3(original) {
        return Ok(original.clone());
    }
    downgrade(upgrade(original, notes), notes)
}

fn is_sound_0_3(card: &Node) -> bool {
    recognize::card_version(card) == RuleSet::V0_3
        && card.text_at("protocolVersion").and_then(rules::values::major_minor) == Some("0.3")
        && rules::check(card, RuleSet::V0_3, &Options::default()).is_empty()
}
