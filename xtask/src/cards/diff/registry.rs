//! Compares two registry snapshots, and names the likely cause of each difference.

use std::collections::BTreeSet;

use a2a_card_core::json::Node;

use super::changes::{Changes, Effect};
use super::interfaces;
use crate::cards::snapshot::{NO_SPEC, Snapshot};

pub fn snapshots(old: &Snapshot, new: &Snapshot) -> Changes {
    let mut changes = Changes::default();
    let details = [old, new].map(|side| {
        [side.card_version.as_deref(), Some(&side.display_name), Some(&side.spec_type)]
            .map(|text| text.map(Node::from))
    });
    for (index, label) in ["`cardVersion`", "`displayName`", "`specType`"].iter().enumerate() {
        changes.value(label, details.each_ref().map(|side| side[index].as_ref()), Effect::Harmless);
    }

    let skills = [old, new].map(|side| set(&side.skills_indexed));
    let skills_differ = changes.sets("skill", &skills, Effect::Breaking);
    let unindexed = [old, new].into_iter().find(|side| side.skills_indexed.is_empty());
    if skills_differ {
        changes.add(
            Effect::Note,
            match unindexed {
                Some(side) if side.spec_type == NO_SPEC => {
                    "no skills are indexed, as the entry is NO_SPEC; register it again with \
                 `--agent-spec-type=a2a-agent-card`"
                }
                Some(_) => {
                    "no skills are indexed; likely a 0.3 card was read by 1.0 rules, so run \
                 `card validate --registry google` and register the card again"
                }
                None => "skills differ; likely an older card is registered, or the index lags",
            },
        );
    }
    // With no skills indexed there are no keywords either, for the same cause.
    if !(skills_differ && unindexed.is_some())
        && changes.sets(
            "keyword",
            &[old, new].map(|side| set(&side.search_keywords)),
            Effect::Harmless,
        )
    {
        changes.add(
            Effect::Note,
            "keywords differ; likely tags were forgotten, or the index lags behind the card",
        );
    }
    let listed = [old, new].map(Snapshot::interface_list);
    if interfaces::compare(&mut changes, listed.each_ref().map(Some)) {
        changes.add(
            Effect::Note,
            "a URL differs; likely an old endpoint is registered, so register the card again",
        );
    }
    changes
}

fn set(names: &[String]) -> BTreeSet<&str> {
    names.iter().map(String::as_str).collect()
}
