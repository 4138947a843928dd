//! Compares the skills of two cards.

use std::collections::BTreeSet;

use a2a_card_core::json::Value;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{
    DESCRIPTION, EXAMPLES, REQUIREMENTS, SKILL, SKILL_ID, SKILLS, TAGS,
};

use super::changes::{Changes, Effect};
use super::modes::{self, DefaultModes};
use super::renames;
use super::requirements::Security;
use super::values::{Pair, at, items, paired, same, texts};

pub fn compare<'a>(
    changes: &mut Changes,
    cards: Pair<'a>,
    modes: &DefaultModes<'a>,
    security: &Security<'a>,
) {
    let skills = at(cards, SKILLS.key);
    let old_ids: BTreeSet<_> =
        items(skills[0]).iter().filter_map(|skill| skill.text_at(SKILL_ID.key)).collect();
    let (mut gone, mut added, mut rewritten) = (Vec::new(), Vec::new(), Vec::new());
    for (id, pair) in paired(skills, SKILL_ID.key) {
        match pair {
            _ if same(pair) => {}
            [old, None] => {
                changes.add(Effect::Breaking, format!("skill {} removed", quoted(id)));
                gone.extend(old);
            }
            // A reader may take either for the skill, so this one's security may be what counts.
            [None, _] if old_ids.contains(id) => {
                changes.add(Effect::Weaker, format!("a second skill {} added", quoted(id)));
            }
            [None, new] => {
                changes.add(Effect::Harmless, format!("skill {} added", quoted(id)));
                added.extend(new);
            }
            _ => {
                rewritten.extend(pair[1].filter(|_| !same(at(pair, DESCRIPTION.key))));
                let owner = format!("skill {}: ", quoted(id));
                skill_fields(changes, &owner, pair);
                modes.compare_skills(changes, &owner, pair);
                security.compare_skills(changes, &owner, pair);
            }
        }
    }
    renames::compare(changes, security, &gone, &added, &rewritten);
}

/// All but modes and security, which depend on the card too.
fn skill_fields(changes: &mut Changes, owner: &str, skills: Pair) {
    let mut handled: Vec<_> =
        modes::on_skill().chain([&REQUIREMENTS]).map(|field| field.key).collect();
    for (key, noun) in [(TAGS.key, "tag"), (EXAMPLES.key, "example")] {
        let lists = at(skills, key);
        if lists.iter().flatten().all(|list| matches!(list.value, Value::List(_))) {
            changes.sets(&format!("{owner}{noun}"), &lists.map(texts), Effect::Harmless);
            handled.push(key);
        }
    }
    changes.fields(owner, &SKILL, skills, &handled);
}
