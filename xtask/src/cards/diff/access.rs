//! Who gets in under a list of security requirements.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{REQUIRED_SCHEMES, REQUIRED_SCOPES};

use super::values::{items, texts};

/// The schemes that a caller must prove together, each with its scopes, in order.
pub type Alternative<'a> = Vec<(&'a str, Vec<&'a str>)>;
pub type Alternatives<'a> = BTreeSet<Alternative<'a>>;
/// Other names for schemes.
pub type Renames<'a> = BTreeMap<&'a str, &'a str>;

/// No requirement at all is one alternative that needs nothing.
pub fn alternatives<'a>(requirements: Option<&'a Node>, renames: &Renames<'a>) -> Alternatives<'a> {
    let alternative = |required: &'a Node| {
        let schemes = required.members_at(REQUIRED_SCHEMES.key).iter().map(|scheme| {
            let name = renames.get(scheme.key.as_str()).copied().unwrap_or(&scheme.key);
            (name, Vec::from_iter(texts(scheme.node.get(REQUIRED_SCOPES.key))))
        });
        let mut schemes = Vec::from_iter(schemes);
        schemes.sort();
        schemes
    };
    match items(requirements) {
        [] => anonymous(),
        listed => listed.iter().map(alternative).collect(),
    }
}

pub fn anonymous<'a>() -> Alternatives<'a> {
    BTreeSet::from([Alternative::new()])
}

/// Holding lists against each other takes the product of their sizes, so a whole diff gets this
/// many steps. After them nothing is taken to suffice, which errs towards failing.
pub struct Budget(Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(1_000_000))
    }
}

impl Budget {
    /// Whether there was one left to take.
    pub fn step(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) > 0
    }

    /// Whether a caller who has `held`, and any one of `beside`, is sure to meet `needed`.
    pub fn suffices(
        &self,
        held: &Alternative,
        beside: &Alternatives,
        needed: &Alternatives,
    ) -> bool {
        let meets = |held: &[&Alternative]| {
            needed.iter().take_while(|_| self.step()).any(|needed| self.meets(held, needed))
        };
        needed.first().is_some_and(Vec::is_empty)
            || needed.contains(held)
            || meets(&[held])
            || beside.iter().all(|further| meets(&[held, further]))
    }

    fn meets(&self, held: &[&Alternative], needed: &Alternative) -> bool {
        needed.iter().all(|(name, scopes)| {
            let granted = || {
                held.iter().filter_map(|held| {
                    Some(&held[held.binary_search_by_key(name, |(name, _)| name).ok()?].1)
                })
            };
            let has = |scope| {
                self.step() && granted().any(|granted| granted.binary_search(scope).is_ok())
            };
            self.step() && granted().next().is_some() && scopes.iter().all(has)
        })
    }
}

pub fn described(alternative: &Alternative) -> String {
    let scheme = |(name, scopes): &(&str, Vec<&str>)| match scopes.as_slice() {
        [] => quoted(name),
        _ => format!("{} with {}", quoted(name), quoted(&scopes.join(" "))),
    };
    if alternative.is_empty() {
        return "anonymous access".into();
    }
    alternative.iter().map(scheme).collect::<Vec<_>>().join(" and ")
}
