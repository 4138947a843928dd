//! Compares two cards, of any version, in their 1.0 form.

use std::collections::BTreeSet;

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::LEGACY_FIELD;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{
    CAPABILITIES, CAPABILITY_SET, CARD, EXTENSION, EXTENSION_REQUIRED, EXTENSION_URI, EXTENSIONS,
    INTERFACES, REQUIREMENTS, SCHEMES, SIGNATURES, SKILLS, VERSION,
};
use a2a_card_core::rules::{RuleSet, recognize};

use super::authentication::{self, Authentication};
use super::changes::{Changes, Effect};
use super::modes::{self, DefaultModes};
use super::normal::normalized;
use super::requirements::{Security, unread_security};
use super::values::{Pair, at, by_key, is_on, paired, same, shown};
use super::{exposure, interfaces, schemes, skills};
use crate::cards::convert;

pub fn cards(old: &Node, new: &Node) -> Changes {
    compare(old.clone(), new.clone(), None)
}

/// As [`cards`], for an agent's public cards, with the extended ones that are at hand.
pub fn public_cards(old: Node, new: Node, extended: Pair) -> Changes {
    compare(old, new, Some(extended))
}

fn compare(old: Node, new: Node, extended: Option<Pair>) -> Changes {
    // The repairs would hide these.
    let legacy = [&old, &new].map(legacy_keys);
    let unread = [&old, &new].map(unread_security);
    let named = [&old, &new].map(Authentication::of);
    let normal = [old, new].map(normalized);
    let cards = normal.each_ref().map(Some);
    let mut changes = Changes::default();
    let handled = [INTERFACES, CAPABILITIES, SCHEMES, REQUIREMENTS, SKILLS, SIGNATURES];
    let mut handled: Vec<_> =
        handled.iter().chain(modes::on_card()).map(|field| field.key).collect();
    if authentication::compare(&mut changes, named, &normal) {
        handled.push(convert::authentication::KEY);
    }
    changes.fields("", &CARD, cards, &handled);
    changes.sets("0.3 field", &legacy, Effect::Ignored);
    interfaces::compare(&mut changes, at(cards, INTERFACES.key));
    capabilities(&mut changes, at(cards, CAPABILITIES.key));
    schemes::compare(&mut changes, cards);
    let security = Security::of(cards);
    security.compare_cards(&mut changes, unread);
    let modes = DefaultModes::of(cards);
    modes.compare_cards(&mut changes);
    skills::compare(&mut changes, cards, &modes, &security);
    if let Some(extended) = extended {
        exposure::compare(&mut changes, cards, extended);
    }
    version(&mut changes, at(cards, VERSION.key));
    match at(cards, SIGNATURES.key) {
        pair if same(pair) => {}
        [None, _] => changes.add(Effect::Ignored, "signatures added"),
        [_, None] => changes.add(Effect::Ignored, "signatures removed"),
        _ => changes.add(Effect::Ignored, "signatures changed"),
    }
    changes
}

fn version(changes: &mut Changes, versions: Pair) {
    if !changes.is_empty() && same(versions) {
        let version = shown(versions[1]);
        changes.add(Effect::Note, format!("the card changed but its `version` is still {version}"));
    }
    let major = |version: Option<&Node>| {
        version?.text()?.trim_start_matches(['v', 'V']).split('.').next()?.parse::<u64>().ok()
    };
    changes.is_new_major = matches!(versions.map(major), [Some(old), Some(new)] if new > old);
}

/// What makes a 1.0 card a mixed one; lifting it would hide that.
fn legacy_keys(card: &Node) -> BTreeSet<&'static str> {
    let is_1_0 = recognize::card_version(card) == RuleSet::V1_0;
    let legacy = CARD.strays.iter().filter(|stray| is_1_0 && stray.rule.id == LEGACY_FIELD.id);
    legacy.map(|stray| stray.key).filter(|key| card.has(key)).collect()
}

fn capabilities(changes: &mut Changes, sets: Pair) {
    // A value of the wrong type is compared as it is.
    let misshapen = sets.map(|set| set.filter(|set| !set.is_object()));
    changes.value("`capabilities`", misshapen, Effect::Harmless);
    for (key, pair) in by_key(sets).into_iter().filter(|(key, _)| *key != EXTENSIONS.key) {
        let label = format!("capability {}", quoted(key));
        match pair {
            _ if same(pair) => {}
            _ if CAPABILITY_SET.field(key).is_none() => changes.stray(&label, pair),
            [None, new] if is_on(new) => changes.add(Effect::Harmless, format!("{label} added")),
            [old, _] => changes.value(&label, pair, Effect::breaking_if(is_on(old))),
        }
    }
    for (uri, pair) in paired(at(sets, EXTENSIONS.key), EXTENSION_URI.key) {
        let label = format!("extension {}", quoted(uri));
        match (pair, at(pair, EXTENSION_REQUIRED.key).map(is_on)) {
            ([_, None], _) => changes.add(Effect::Breaking, format!("{label} removed")),
            (_, [false, true]) => changes.add(Effect::Breaking, format!("{label} is now required")),
            ([None, _], _) => changes.add(Effect::Harmless, format!("{label} added")),
            (_, [true, false]) => changes.add(Effect::Harmless, format!("{label} is now optional")),
            _ => {}
        }
        if pair.iter().all(Option::is_some) {
            changes.fields(&format!("{label}: "), &EXTENSION, pair, &[EXTENSION_REQUIRED.key]);
        }
    }
}
