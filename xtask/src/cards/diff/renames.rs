//! Finds security that was lost as a skill changed its id.

use std::collections::HashMap;

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{DESCRIPTION, SKILL_ID, SKILL_NAME};

use super::changes::{Changes, Effect};
use super::requirements::Security;

/// A new skill with the description or the name of one that is gone is taken for that one. Any
/// other may be any of the rest, so it must ask as much as each. `rewritten` have kept their ids, but
/// not their descriptions, so one may have been taken over.
pub fn compare<'a>(
    changes: &mut Changes,
    security: &Security<'a>,
    gone: &[&'a Node],
    added: &[&'a Node],
    rewritten: &[&'a Node],
) {
    let (mut gone, mut added) = (gone.to_vec(), added.to_vec());
    for key in [DESCRIPTION.key, SKILL_NAME.key] {
        for (old, new) in take_pairs(&mut gone, &mut added, key) {
            report(changes, security, &[old], &[new]);
        }
    }
    for (old, new) in take_pairs(&mut gone, &mut rewritten.to_vec(), DESCRIPTION.key) {
        report(changes, security, &[old], &[new]);
    }
    report(changes, security, &gone, &added);
}

/// Takes out each two skills that alone have some text under `key`.
fn take_pairs<'a>(
    gone: &mut Vec<&'a Node>,
    added: &mut Vec<&'a Node>,
    key: &str,
) -> Vec<(&'a Node, &'a Node)> {
    let mut by_text: HashMap<_, [Vec<&Node>; 2]> = HashMap::new();
    for (side, skills) in [&*gone, &*added].into_iter().enumerate() {
        skills
            .iter()
            .for_each(|skill| by_text.entry(skill.text_at(key)).or_default()[side].push(skill));
    }
    let pair = |skill: &Node| {
        let [old, new] = &by_text[&Some(skill.text_at(key)?)];
        (old.len() == 1 && new.len() == 1).then(|| (old[0], new[0]))
    };
    let pairs = added.iter().filter_map(|skill| pair(skill)).collect();
    gone.retain(|skill| pair(skill).is_none());
    added.retain(|skill| pair(skill).is_none());
    pairs
}

fn report<'a>(
    changes: &mut Changes,
    security: &Security<'a>,
    gone: &[&'a Node],
    added: &[&'a Node],
) {
    let id = |skill: &Node| quoted(skill.text_at(SKILL_ID.key).unwrap_or_default());
    for (old, new, admitted) in security.newly_admitted(gone, added) {
        let (old, new, admitted) = (id(old), id(new), security.on_skill(&admitted));
        changes.add(
            Effect::Weaker,
            format!("skill {new} accepts {admitted}, and may replace {old}, which did not"),
        );
    }
}
