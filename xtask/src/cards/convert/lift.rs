//! Moves what a 0.3 or older card says to where 1.0 has it. Values are not touched.

use a2a_card_core::json::Node;
use a2a_card_core::notes::Notes;

use super::{lift_capabilities, lift_interfaces, lift_security};

pub fn lift(card: &mut Node, notes: &mut Notes) {
    lift_interfaces::lift(card, notes);
    lift_capabilities::lift(card, notes);
    lift_security::lift(card, notes);
}
