//! Finds skills that only authenticated callers could see, and that everyone now can.

use std::collections::BTreeSet;

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{CAPABILITIES, EXTENDED_CARD, SKILL_ID, SKILLS};

use super::changes::{Changes, Effect};
use super::values::{Pair, at, is_on, items};

/// `extended` are the extended cards that go with `public`, where they are at hand.
pub fn compare(changes: &mut Changes, public: Pair, extended: Pair) {
    let [old, new] = public.map(ids);
    let added: BTreeSet<_> = new.difference(&old).copied().collect();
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
    let hidden: BTreeSet<_> = ids(extended[0]).difference(&old).copied().collect();
    for id in added.intersection(&hidden) {
        let what = "was only on the extended card, and is now shown to everyone";
        changes.add(Effect::Weaker, format!("skill {} {what}", quoted(id)));
    }
    if has_extended && extended[1].is_none() {
        return;
    }
    let kept = ids(extended[1]);
    if let Some(gone) = hidden.iter().find(|id| !kept.contains(*id) && !new.contains(*id)) {
        for id in added.difference(&hidden) {
            let (id, gone) = (quoted(id), quoted(gone));
            let what = format!("skill {id} is public, and may replace the extended skill {gone}");
            changes.add(Effect::Weaker, what);
        }
    }
}

fn ids(card: Option<&Node>) -> BTreeSet<&str> {
    let skills = items(card.and_then(|card| card.get(SKILLS.key)));
    skills.iter().filter_map(|skill| skill.text_at(SKILL_ID.key)).collect()
}
