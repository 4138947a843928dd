//! The `no-card` rule.

use a2a_card_core::Finding;
use a2a_card_core::rules::catalog::NO_CARD;

use crate::io::failure::Failure;
use crate::io::report;

pub fn no_card(place: &str) -> Failure {
    let help = "put `#[manifest]` on an agent, and check the package, the features and any `cfg` around it";
    report::in_source(&Finding::new(&NO_CARD, &format!("there is no card in {place}"), help), None);
    Failure::REPORTED
}
