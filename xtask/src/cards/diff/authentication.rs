//! Compares `authentication`, where a card of before A2A 0.2 names its schemes.
//!
//! Few of those names can be rebuilt as requirements, so the others would pass for no security.

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{REQUIREMENTS, SCHEMES};

use super::access::{Alternative, Renames, alternatives};
use super::changes::{Changes, Effect};
use crate::cards::convert::authentication::{KEY, Names, names};

pub struct Authentication {
    names: Names,
    /// Without any, the card's requirements are only what was rebuilt from the names.
    declares_schemes: bool,
}

impl Authentication {
    /// `card` is as it was before any repair.
    pub fn of(card: &Node) -> Self {
        Self { names: names(card), declares_schemes: card.has(SCHEMES.key) }
    }

    /// None if `card` guards itself with requirements of its own, which no name can be held to.
    fn in_force(self, card: &Node) -> Option<Names> {
        let requirements = card.get(REQUIREMENTS.key);
        if requirements.is_none() || !self.declares_schemes && !self.names.is_empty() {
            return Some(self.names);
        }
        alternatives(requirements, &Renames::new()).contains(&Alternative::new()).then(Names::new)
    }
}

/// `cards` are normalized. Says whether a change was added.
pub fn compare(changes: &mut Changes, [old, new]: [Authentication; 2], cards: &[Node; 2]) -> bool {
    // If the field is gone, all of it is in the requirements.
    let is_left = cards.iter().any(|card| card.has(KEY));
    let (true, Some(old), Some(new)) = (is_left, old.in_force(&cards[0]), new.in_force(&cards[1]))
    else {
        return false;
    };
    let before = changes.len();
    for lost in shut_out(&old, &new) {
        changes.add(Effect::Breaking, format!("`{KEY}` is stricter: {lost} no longer suffices"));
    }
    for added in shut_out(&new, &old) {
        changes.add(Effect::Weaker, format!("`{KEY}` now accepts {added}"));
    }
    changes.len() > before
}

/// The ways in under `one` that `other` does not accept.
fn shut_out(one: &Names, other: &Names) -> Vec<String> {
    match (one.is_empty(), other.is_empty()) {
        (_, true) => Vec::new(),
        (true, false) => vec!["anonymous access".into()],
        (false, false) => {
            let own = one.iter().filter(|(key, _)| !other.contains_key(*key));
            own.map(|(_, name)| quoted(name)).collect()
        }
    }
}
