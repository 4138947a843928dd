//! Compares input and output modes. Where a skill lists none, callers go by the card's.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::schema::Field;
use a2a_card_core::rules::v1_0::{
    DEFAULT_INPUT_MODES, DEFAULT_OUTPUT_MODES, INPUT_MODES, OUTPUT_MODES,
};

use super::changes::{Changes, Effect};
use super::values::{Pair, at, same, texts};

/// Each list of modes: its field on the card and on a skill, and what it is called.
const LISTS: &[(Field, Field, &str); 2] = &[
    (DEFAULT_INPUT_MODES, INPUT_MODES, "input mode"),
    (DEFAULT_OUTPUT_MODES, OUTPUT_MODES, "output mode"),
];

/// Past this many of the card's modes, a skill gets one line for them all, or the
/// output would be as long as the skills times the modes.
const MOST_INHERITED: usize = 8;

pub fn on_card<'a>() -> impl Iterator<Item = &'a Field> {
    LISTS.iter().map(|(field, ..)| field)
}

pub fn on_skill<'a>() -> impl Iterator<Item = &'a Field> {
    LISTS.iter().map(|(_, field, _)| field)
}

/// By type, such as `image`, so that a wildcard settles many at once.
#[derive(Default)]
struct Modes<'a>(BTreeMap<&'a str, BTreeSet<&'a str>>);

/// For each list, that of the old card and of the new.
pub struct DefaultModes<'a>([[Modes<'a>; 2]; 2]);

impl<'a> DefaultModes<'a> {
    pub fn of(cards: Pair<'a>) -> Self {
        Self(LISTS.each_ref().map(|(field, ..)| at(cards, field.key).map(Modes::of)))
    }

    pub fn compare_cards(&self, changes: &mut Changes) {
        for ((.., noun), defaults) in LISTS.iter().zip(&self.0) {
            compare(changes, &format!("default {noun}"), defaults.each_ref(), usize::MAX);
        }
    }

    pub fn compare_skills(&self, changes: &mut Changes, owner: &str, skills: Pair) {
        for ((_, field, noun), defaults) in LISTS.iter().zip(&self.0) {
            let lists = at(skills, field.key);
            if !same(lists) {
                let own = lists.map(|list| list.is_some().then(|| Modes::of(list)));
                let effective = [0, 1].map(|side| own[side].as_ref().unwrap_or(&defaults[side]));
                let most =
                    if own.iter().any(Option::is_none) { MOST_INHERITED } else { usize::MAX };
                compare(changes, &format!("{owner}{noun}"), effective, most);
            }
        }
    }
}

impl<'a> Modes<'a> {
    fn of(list: Option<&'a Node>) -> Self {
        let mut modes = Self::default();
        for mode in texts(list) {
            modes.0.entry(mode.split('/').next().unwrap_or_default()).or_default().insert(mode);
        }
        modes
    }

    fn has(&self, kind: &str, mode: &str) -> bool {
        self.0.get(kind).is_some_and(|modes| modes.contains(mode))
    }

    fn has_wildcard(&self, kind: &str) -> bool {
        self.has(kind, &format!("{kind}/*"))
    }

    /// The modes of these types that `other` does not list.
    fn beyond(&self, other: &Self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        let kinds = self.0.iter().filter(move |(kind, _)| is_wanted(kind));
        kinds.flat_map(move |(kind, modes)| {
            modes.iter().copied().filter(move |mode| !other.has(kind, mode))
        })
    }
}

/// Dropping a mode breaks callers, unless a wildcard still covers it.
fn compare(changes: &mut Changes, noun: &str, [old, new]: [&Modes; 2], most: usize) {
    let mut list = |modes: &mut dyn Iterator<Item = &str>, effect, verb: &str| {
        let modes: Vec<_> = modes.take(most.saturating_add(1)).collect();
        if modes.len() > most {
            changes.add(
                effect,
                format!("{noun} {} and at least {most} more {verb}", quoted(modes[0])),
            );
        } else {
            modes
                .iter()
                .for_each(|mode| changes.add(effect, format!("{noun} {} {verb}", quoted(mode))));
        }
    };
    if new.has_wildcard("*") {
        list(&mut old.beyond(new, |_| true), Effect::Harmless, "removed");
    } else {
        list(&mut old.beyond(new, |kind| !new.has_wildcard(kind)), Effect::Breaking, "removed");
        // Only the types that both have, found from the side with fewer.
        let fewer = if old.0.len() < new.0.len() { old } else { new };
        let covered = fewer.0.keys().filter(|kind| new.has_wildcard(kind));
        let mut covered = covered.flat_map(|kind| {
            old.0.get(kind).into_iter().flatten().copied().filter(|mode| !new.has(kind, mode))
        });
        list(&mut covered, Effect::Harmless, "removed");
    }
    list(&mut new.beyond(old, |_| true), Effect::Harmless, "added");
}
