//! Calls each interface of a card.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;

use super::interface::Interface;
use super::verdict::Verdict;
use crate::cards::convert::lift;
use crate::io::http::MayVisit;

/// Each may take the whole time limit, so a card may not ask for any number of calls.
const MOST_INTERFACES: usize = 16;

pub fn check(card: &Node, may_visit: &MayVisit) -> Vec<Verdict> {
    let mut card = card.clone();
    lift(&mut card, &mut Notes::default());
    let flag =
        card.get("capabilities").and_then(|capabilities| capabilities.get("extendedAgentCard"));
    let has_extended_card = flag.is_some_and(|flag| matches!(flag.value, Value::Bool(true)));
    let listed = card.items_at("supportedInterfaces");
    let mut verdicts = Vec::new();
    for interface in listed.iter().take(MOST_INTERFACES) {
        let interface = Interface::new(interface, may_visit);
        let liveness = interface.check_is_live();
        let is_live = matches!(liveness, Verdict::Fine(_) | Verdict::Doubtful(_));
        verdicts.push(liveness);
        if has_extended_card && is_live {
            verdicts.push(interface.check_guards_extended_card());
        }
    }
    if listed.len() > MOST_INTERFACES {
        verdicts
            .push(Verdict::Skipped(format!("the interfaces after the first {MOST_INTERFACES}")));
    }
    if verdicts.iter().all(|verdict| matches!(verdict, Verdict::Skipped(_))) {
        verdicts.push(Verdict::Doubtful(
            "no interface was called; if they should be on this server, move the card with `CARD.at`".into(),
        ));
    }
    verdicts
}
