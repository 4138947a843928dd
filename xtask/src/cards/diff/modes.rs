//! Compares input and output modes. Where a skill lists none, callers go by the card's.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::json::Node;
use a2a_card_core::media_type::MediaType;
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

/// By kind and then by subtype, so that one mode of the other card settles many at once.
#[derive(Default)]
struct Modes<'a>(BTreeMap<String, Subtypes<'a>>);

/// Each with the ways in which the card spells it.
type Subtypes<'a> = BTreeMap<String, BTreeSet<&'a str>>;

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
            let [kind, subtype] = MediaType::read(mode).names();
            modes.0.entry(kind).or_default().entry(subtype).or_default().insert(mode);
        }
        modes
    }

    fn spellings(&self, kind: &str, subtype: &str) -> Option<&BTreeSet<&'a str>> {
        self.0.get(kind)?.get(subtype)
    }

    fn has(&self, kind: &str, subtype: &str) -> bool {
        self.spellings(kind, subtype).is_some()
    }

    fn lists(&self, mode: &str) -> bool {
        let [kind, subtype] = MediaType::read(mode).names();
        self.spellings(&kind, &subtype).is_some_and(|spellings| spellings.contains(mode))
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        self.0.values().flat_map(Subtypes::values).flatten().copied()
    }

    /// Those that `other` has neither as a type nor under the range of their kind.
    fn outside(&self, other: &Self) -> impl Iterator<Item = &str> {
        let kinds = self.0.iter().filter(|(kind, _)| !other.has(kind, "*"));
        let types = kinds.flat_map(|(kind, subtypes)| {
            subtypes.iter().filter(|(subtype, _)| !other.has(kind, subtype))
        });
        types.flat_map(|(_, spellings)| spellings).copied()
    }

    /// The rest.
    fn inside(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let types = in_both(&self.0, &other.0).flat_map(|[own, others]| {
            in_both(own, if others.contains_key("*") { own } else { others })
        });
        types.flat_map(|[spellings, _]| spellings).copied()
    }
}

/// The values under the keys that both have, found from the side with fewer.
fn in_both<'a, T>(
    one: &'a BTreeMap<String, T>,
    other: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = [&'a T; 2]> {
    let fewer = if one.len() < other.len() { one } else { other };
    fewer.keys().filter_map(|key| Some([one.get(key)?, other.get(key)?]))
}

/// Dropping a mode breaks callers, unless a range or another spelling still covers it.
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
    if new.has("*", "*") {
        list(&mut old.all().filter(|mode| !new.lists(mode)), Effect::Harmless, "removed");
    } else {
        list(&mut old.outside(new), Effect::Breaking, "removed");
        list(&mut old.inside(new).filter(|mode| !new.lists(mode)), Effect::Harmless, "removed");
    }
    list(&mut new.all().filter(|mode| !old.lists(mode)), Effect::Harmless, "added");
}
