//! Finds skills that only some callers could see or use, and that everyone now can.

use std::collections::HashSet;

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{CAPABILITIES, DESCRIPTION, EXTENDED_CARD, SKILL_ID, SKILLS};

use super::changes::{Changes, Effect};
use super::values::{Pair, at, is_on, items};

/// The skills of a card. One is the same as another if its id is, or its description.
pub struct Skills<'a> {
    pub all: &'a [Node],
    ids: HashSet<&'a str>,
    descriptions: HashSet<&'a str>,
}

impl<'a> Skills<'a> {
    pub fn of(card: Option<&'a Node>) -> Self {
        let all = items(card.and_then(|card| card.get(SKILLS.key)));
        let texts = |key| all.iter().filter_map(|skill| skill.text_at(key)).collect();
        Self { all, ids: texts(SKILL_ID.key), descriptions: texts(DESCRIPTION.key) }
    }

    pub fn has(&self, skill: &Node) -> bool {
        self.has_id(skill) || self.has_description(skill)
    }

    fn has_id(&self, skill: &Node) -> bool {
        self.ids.contains(id(skill))
    }

    fn has_description(&self, skill: &Node) -> bool {
        skill.text_at(DESCRIPTION.key).is_some_and(|text| self.descriptions.contains(text))
    }
}

pub fn id(skill: &Node) -> &str {
    skill.text_at(SKILL_ID.key).unwrap_or_default()
}

/// `extended` are the extended cards that go with `public`, where they are at hand.
pub fn compare(changes: &mut Changes, public: Pair, extended: Pair) {
    let [old, new] = public.map(Skills::of);
    let added = Vec::from_iter(new.all.iter().filter(|skill| !old.has(skill)));
    let [had_extended, has_extended] =
        at(at(public, CAPABILITIES.key), EXTENDED_CARD.key).map(is_on);
    if extended[0].is_none() {
        if had_extended && !added.is_empty() {
            let (effect, what) = if has_extended {
                (
                    Effect::Note,
                    "a new skill may be from the old extended card, which is not at hand",
                )
            } else {
                (Effect::Weaker, "the extended card is gone, and a new public skill may be from it")
            };
            changes.add(effect, what);
        }
        return;
    }
    let [old_whole, new_whole] = extended.map(Skills::of);
    let mut gone = None;
    for hidden in old_whole.all.iter().filter(|skill| !old.has_id(skill)) {
        let is_shown_anew = new.has_description(hidden) && !old.has_description(hidden);
        if new.has_id(hidden) || is_shown_anew {
            let what = "was only on the extended card, and is now shown to everyone";
            changes.add(Effect::Weaker, format!("skill {} {what}", quoted(id(hidden))));
        } else if !new_whole.has(hidden) && (extended[1].is_some() || !has_extended) {
            gone = Some(hidden);
        }
    }
    let Some(gone) = gone.map(|skill| quoted(id(skill))) else { return };
    for skill in added.into_iter().filter(|skill| !old_whole.has(skill)) {
        let what = format!(
            "skill {} is public, and may replace the extended skill {gone}",
            quoted(id(skill))
        );
        changes.add(Effect::Weaker, what);
    }
}
