//! A card of any version in another.

pub mod authentication;
mod growth;
mod lift;
mod lift_capabilities;
mod lift_interfaces;
mod lift_security;
mod repair;
mod respell;
#[cfg(test)]
mod tests;
mod visit;

use a2a_card_core::downgrade::{Refusal, downgrade, drop_signatures};
use a2a_card_core::json::Node;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::catalog::ADVISED_FIELD;
use a2a_card_core::rules::{self, Options, RuleSet, recognize, v1_0};

pub use lift::lift;
pub use visit::visit;

/// Any card in 1.0 form, with every repair. Keys that 1.0 does not have are still there.
pub fn repaired(mut card: Node, notes: &mut Notes) -> Node {
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        respell::respell(node, shape, pointer, notes)
    });
    lift(&mut card, notes);
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::repair(node, shape, pointer, notes)
    });
    card
}

/// Any card as a 1.0 card.
pub fn upgrade(original: &Node, notes: &mut Notes) -> Node {
    let mut card = repaired(original.clone(), notes);
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::drop_strays(node, shape, pointer, notes)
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
    let options = Options {
        allow: vec![ADVISED_FIELD.id.into()],
        most_findings: Some(1),
        ..Options::default()
    };
    recognize::card_version(card) == RuleSet::V0_3
        && card.text_at("protocolVersion").and_then(rules::values::major_minor) == Some("0.3")
        && rules::check(card, RuleSet::V0_3, &options).is_empty()
}
