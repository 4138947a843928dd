//! Finds a skill that has left one agent for another, and lost its guard on the way.
//!
//! Two agents name their schemes apart, so it only tells guarded from open, and extended from public.

use std::collections::HashMap;

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{DESCRIPTION, NAME, REQUIREMENTS, SKILL_ID};

use super::access::{Alternative, Renames, alternatives};
use super::changes::{Changes, Effect};
use super::exposure::{Skills, id};

/// An agent's cards in 1.0 form, of which `whole` has all its skills.
#[derive(Clone, Copy)]
pub struct Cards<'a> {
    pub public: &'a Node,
    pub whole: &'a Node,
}

/// The skills that agents no longer have.
#[derive(Default)]
pub struct Departures<'a> {
    /// By id, and by description.
    skills: HashMap<(&'static str, &'a str), Departure>,
}

#[derive(Clone)]
struct Departure {
    label: String,
    was_hidden: bool,
    had_own_guard: bool,
    had_guarded_card: bool,
}

impl<'a> Departures<'a> {
    pub fn add(&mut self, old: Cards<'a>, new: Option<Cards>) {
        let (shown, kept) = (Skills::of(Some(old.public)), Skills::of(new.map(|it| it.whole)));
        let had_guarded_card = !is_open(old.public);
        for skill in Skills::of(Some(old.whole)).all.iter().filter(|skill| !kept.has(skill)) {
            let agent = old.public.text_at(NAME.key).unwrap_or_default();
            let departure = Departure {
                label: format!("{} of {}", quoted(id(skill)), quoted(agent)),
                was_hidden: !shown.has(skill),
                had_own_guard: !is_open(skill),
                had_guarded_card,
            };
            self.skills.extend(keys(skill).map(|key| (key, departure.clone())));
        }
    }

    /// Adds a change for each that has come to the agent `new`, and is less guarded there.
    pub fn find_on(&self, changes: &mut Changes, old: Option<Cards>, new: Cards<'a>) {
        let (known, shown) = (Skills::of(old.map(|it| it.whole)), Skills::of(Some(new.public)));
        let has_open_card = is_open(new.public);
        for skill in Skills::of(Some(new.whole)).all.iter().filter(|skill| !known.has(skill)) {
            let Some(left) = keys(skill).find_map(|key| self.skills.get(&key)) else { continue };
            let how = if left.was_hidden && shown.has(skill) {
                "is public, and may replace the extended skill"
            } else if is_open(skill)
                && (left.had_own_guard || left.had_guarded_card && has_open_card)
            {
                "has no security, and may replace the guarded skill"
            } else {
                continue;
            };
            changes
                .add(Effect::Weaker, format!("skill {} {how} {}", quoted(id(skill)), left.label));
        }
    }
}

fn keys(skill: &Node) -> impl Iterator<Item = (&'static str, &str)> {
    [SKILL_ID.key, DESCRIPTION.key].into_iter().filter_map(|key| Some((key, skill.text_at(key)?)))
}

fn is_open(owner: &Node) -> bool {
    alternatives(owner.get(REQUIREMENTS.key), &Renames::new()).contains(&Alternative::new())
}
