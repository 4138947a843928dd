//! The run-time API, on a card that uses every key.

mod deploy;
mod endpoint;
#[path = "../fixtures/loans.rs"]
pub mod loans;
mod model;
mod sign;

use a2a_card::{AgentCard, Card};

const CARD: Card = loans::Loans::CARD;

fn broken_rules(card: &AgentCard) -> Vec<&'static str> {
    card.check().iter().map(|finding| finding.rule).collect()
}
