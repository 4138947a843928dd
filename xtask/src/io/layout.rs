//! How a card is laid out as text.

use a2a_card_core::json::Node;

pub fn card_text(card: &Node, compact: bool) -> String {
    if compact { card.to_compact() + "\n" } else { card.to_indented() }
}
