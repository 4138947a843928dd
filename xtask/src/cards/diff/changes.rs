//! The list of changes, and comparisons that any part of a card can use.

use std::collections::{BTreeSet, HashSet};

use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::schema::{Kind, Shape};

use super::values::{Pair, by_key, same, shown};

/// How many lines of each effect are kept. Each repeats its owner's name, so that all of them
/// could take a hundred times the room of the cards. The rest are counted.
const MOST_KEPT: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    Breaking,
    /// A caller gets in who did not before.
    Weaker,
    Harmless,
    /// No change, but something to know about the one before.
    Note,
    /// A difference that means nothing to a client.
    Ignored,
}

impl Effect {
    pub fn breaking_if(is_breaking: bool) -> Self {
        if is_breaking { Self::Breaking } else { Self::Harmless }
    }
}

#[derive(Default)]
pub struct Changes {
    list: Vec<(Effect, String)>,
    /// By effect, with those that are not in the list.
    counts: [usize; Effect::Ignored as usize + 1],
    /// The first number of the card's `version` is higher than it was.
    pub is_new_major: bool,
}

impl Changes {
    pub(super) fn add(&mut self, effect: Effect, what: impl Into<String>) {
        self.counts[effect as usize] += 1;
        if self.count(effect) <= MOST_KEPT {
            self.list.push((effect, what.into()));
        }
    }

    /// Of a card that is no longer there.
    pub fn of_removal() -> Self {
        let mut changes = Self::default();
        changes.add(Effect::Breaking, "the card is gone");
        changes
    }

    /// Of a card that was not there before.
    pub fn of_addition() -> Self {
        let mut changes = Self::default();
        changes.add(Effect::Harmless, "the card is new");
        changes
    }

    /// Without those that `other` has too.
    pub fn without(mut self, other: &Self) -> Self {
        let known = HashSet::<_>::from_iter(&other.list);
        for (effect, _) in self.list.extract_if(.., |change| known.contains(change)) {
            self.counts[effect as usize] -= 1;
        }
        self
    }

    pub fn len(&self) -> usize {
        self.breaking() + self.weaker() + self.count(Effect::Harmless)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn breaking(&self) -> usize {
        self.count(Effect::Breaking)
    }

    pub fn weaker(&self) -> usize {
        self.count(Effect::Weaker)
    }

    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        let ignored = self.list.iter().filter(|(effect, _)| *effect == Effect::Ignored);
        ignored.map(|(_, what)| what.as_str())
    }

    /// How many more there are than [`Self::lines`] and [`Self::ignored`] give.
    pub fn omitted(&self) -> usize {
        self.counts.iter().sum::<usize>() - self.list.len()
    }

    fn count(&self, effect: Effect) -> usize {
        self.counts[effect as usize]
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.list.iter().filter_map(|(effect, what)| {
            let mark = match effect {
                Effect::Breaking => "breaking",
                Effect::Weaker => "weaker",
                Effect::Harmless => "change",
                Effect::Note => "note",
                Effect::Ignored => return None,
            };
            Some(format!("{mark:>8}  {what}"))
        })
    }

    /// Compares two sets of names, and says whether they differ.
    pub(super) fn sets(
        &mut self,
        noun: &str,
        [old, new]: &[BTreeSet<&str>; 2],
        removal: Effect,
    ) -> bool {
        for name in old.difference(new) {
            self.add(removal, format!("{noun} {} removed", quoted(name)));
        }
        for name in new.difference(old) {
            self.add(Effect::Harmless, format!("{noun} {} added", quoted(name)));
        }
        old != new
    }

    /// Compares the members of two objects of this shape, other than the `handled` ones.
    pub(super) fn fields(&mut self, owner: &str, shape: &Shape, objects: Pair, handled: &[&str]) {
        for (key, pair) in by_key(objects) {
            if handled.contains(&key) || same(pair) {
                continue;
            }
            let label = format!("{owner}{}", quoted(key));
            match (shape.field(key).map(|field| field.kind), pair) {
                (None, _) => self.stray(&label, pair),
                (Some(Kind::Object(inner)), [Some(old), Some(new)])
                    if old.is_object() && new.is_object() =>
                {
                    self.fields(&format!("{label}: "), inner, pair, &[]);
                }
                _ => self.value(&label, pair, Effect::Harmless),
            }
        }
    }

    /// Dropping a key that the spec lacks is one of the repairs of `convert`.
    pub(super) fn stray(&mut self, label: &str, pair: Pair) {
        match pair {
            [_, None] => {
                self.add(Effect::Ignored, format!("{label} is gone: A2A 1.0 has no such field"))
            }
            _ => self.value(label, pair, Effect::Harmless),
        }
    }

    pub(super) fn value(&mut self, label: &str, pair: Pair, effect: Effect) {
        match pair {
            _ if same(pair) => {}
            [None, new] => self.add(effect, format!("{label} added: {}", shown(new))),
            [_, None] => self.add(effect, format!("{label} removed")),
            [old, new] => {
                self.add(effect, format!("{label} changed from {} to {}", shown(old), shown(new)))
            }
        }
    }
}
