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

/// The guarded and the extended skills that agents no longer have.
#[derive(Default)]
pub struct Departures<'a> {
    /// By id, and by description.
    skills: HashMap<(&'static str, &'a str), Departure>,
}

#[derive(Clone)]
struct Departure {
    label: String,
    was_hidden: bool,
}

impl<'a> Departures<'a> {
    pub fn add(&mut self, old: Cards<'a>, new: Option<Cards>) {
        let (shown, kept) = (Skills::of(Some(old.public)), Skills::of(new.map(|it| it.whole)));
        for skill in Skills::of(Some(old.whole)).all.iter().filter(|skill| !kept.has(skill)) {
            let was_hidden = !shown.has(skill);
            if was_hidden || !(is_open(skill) && is_open(old.public)) {
                let agent = old.public.text_at(NAME.key).unwrap_or_default();
                let label = format!("{} of {}", quoted(id(skill)), quoted(agent));
                self.skills.extend(
                    keys(skill).map(|key| (key, Departure { label: label.clone(), was_hidden })),
                );
            }
        }
    }

    /// Adds a change for each that is now on the public card `new`, and is less guarded there.
    pub fn find_on(&self, changes: &mut Changes, old: Option<Cards>, new: &'a Node) {
        let known = Skills::of(old.map(|it| it.whole));
        for skill in Skills::of(Some(new)).all.iter().filter(|skill| !known.has(skill)) {
            let Some(Departure { label, was_hidden }) =
                keys(skill).find_map(|key| self.skills.get(&key))
            else {
                continue;
            };
            let how = match was_hidden {
                true => "is public, and may replace the extended skill",
                false if is_open(skill) && is_open(new) => {
                    "is open, and may replace the guarded skill"
                }
                false => continue,
            };
            changes.add(Effect::Weaker, format!("skill {} {how} {label}", quoted(id(skill))));
        }
    }
}

fn keys(skill: &Node) -> impl Iterator<Item = (&'static str, &str)> {
    [SKILL_ID.key, DESCRIPTION.key].into_iter().filter_map(|key| Some((key, skill.text_at(key)?)))
}

fn is_open(owner: &Node) -> bool {
    alternatives(owner.get(REQUIREMENTS.key), &Renames::new()).contains(&Alternative::new())
}
