//! Compares two cards, of any version, in their 1.0 form.

use std::collections::BTreeSet;

use a2a_card_core::json::{self, Node};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::catalog::LEGACY_FIELD;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::schema::{Kind, Presence};
use a2a_card_core::rules::{RuleSet, recognize, v1_0};
use serde_json::Value;

use super::changes::{Changes, Effect, items, members, paired, shown, texts};
use super::{interfaces, security};
use crate::cards::convert::{lift, visit};

/// Each list of modes, by its key on the card and on a skill.
const MODES: [(&str, &str, &str); 2] = [
    ("defaultInputModes", "inputModes", "input mode"),
    ("defaultOutputModes", "outputModes", "output mode"),
];

pub fn cards(old_card: &Node, new_card: &Node) -> Changes {
    let (old, new) = (&normalized(old_card), &normalized(new_card));
    let mut changes = Changes::default();
    let mut handled = vec![
        "supportedInterfaces",
        "capabilities",
        "securitySchemes",
        "securityRequirements",
        "skills",
        "signatures",
    ];
    handled.extend(MODES.map(|(key, ..)| key));
    changes.fields("", old, new, &handled);
    changes.sets("0.3 field", &legacy_keys(old_card), &legacy_keys(new_card), Effect::Harmless);
    interfaces::compare(&mut changes, &old["supportedInterfaces"], &new["supportedInterfaces"]);
    capabilities(&mut changes, &old["capabilities"], &new["capabilities"]);
    security::schemes(&mut changes, old, new);
    security::requirements(
        &mut changes,
        "",
        &old["securityRequirements"],
        &new["securityRequirements"],
    );
    for (key, _, noun) in MODES {
        modes(&mut changes, &format!("default {noun}"), &old[key], &new[key]);
    }
    for (id, old_skill, new_skill) in paired(&old["skills"], &new["skills"], "id") {
        match (old_skill, new_skill) {
            (Some(old_skill), Some(new_skill)) => {
                skill(&mut changes, id, [old_skill, new_skill], [old, new])
            }
            (Some(_), None) => {
                changes.add(Effect::Breaking, format!("skill {} removed", quoted(id)))
            }
            (None, _) => changes.add(Effect::Harmless, format!("skill {} added", quoted(id))),
        }
    }
    if !changes.is_empty() && old["version"] == new["version"] {
        let version = shown(&new["version"]);
        changes.add(Effect::Note, format!("the card changed but its `version` is still {version}"));
    }
    match [old, new].map(|card| items(&card["signatures"]).is_empty()) {
        _ if old["signatures"] == new["signatures"] => {}
        [true, false] => changes.add(Effect::Harmless, "signatures added"),
        [false, true] => changes.add(Effect::Harmless, "signatures removed"),
        _ => changes.add(Effect::Harmless, "signatures changed"),
    }
    changes
}

/// In 1.0 form, without the values that mean the same as none.
fn normalized(original: &Node) -> Value {
    let mut card = original.clone();
    lift(&mut card, &mut Notes::default());
    visit(&mut card, &v1_0::CARD, &mut |object, shape, pointer| {
        let json::Value::Object(members) = &mut object.value else { return };
        members.retain(|member| match shape.field(&member.key) {
            _ if matches!(member.node.value, json::Value::Null) => false,
            _ if pointer == "/capabilities" => !member.node.is_default(),
            Some(field)
                if field.presence == Presence::Implicit || matches!(field.kind, Kind::Map(_)) =>
            {
                !member.node.is_default()
            }
            _ => true,
        });
    });
    Value::from(&card)
}

/// What makes a 1.0 card a mixed one; lifting it would hide that.
fn legacy_keys(card: &Node) -> BTreeSet<&'static str> {
    let is_1_0 = recognize::card_version(card) == RuleSet::V1_0;
    let legacy =
        v1_0::CARD.strays.iter().filter(|stray| is_1_0 && stray.rule.id == LEGACY_FIELD.id);
    legacy.map(|stray| stray.key).filter(|key| card.has(key)).collect()
}

fn capabilities(changes: &mut Changes, old: &Value, new: &Value) {
    let turned_on = |capabilities| {
        members(capabilities).filter(|(_, flag)| **flag == true).map(|(key, _)| key).collect()
    };
    let (old_flags, new_flags): (BTreeSet<_>, BTreeSet<_>) = (turned_on(old), turned_on(new));
    changes.sets("capability", &old_flags, &new_flags, Effect::Breaking);
    if !old.is_object() || !new.is_object() {
        return changes.value("`capabilities`", &or_absent(old), &or_absent(new), Effect::Harmless);
    }
    let handled: Vec<_> = old_flags.union(&new_flags).copied().chain(["extensions"]).collect();
    changes.fields("capability ", old, new, &handled);

    for (uri, old, new) in paired(&old["extensions"], &new["extensions"], "uri") {
        let label = format!("extension {}", quoted(uri));
        let is_required = |extension: Option<&Value>| {
            extension.is_some_and(|extension| extension["required"] == true)
        };
        match (old, new) {
            (_, None) => changes.add(Effect::Breaking, format!("{label} removed")),
            _ if is_required(new) && !is_required(old) => {
                changes.add(Effect::Breaking, format!("{label} is now required"))
            }
            (None, _) => changes.add(Effect::Harmless, format!("{label} added")),
            _ if is_required(old) && !is_required(new) => {
                changes.add(Effect::Harmless, format!("{label} is now optional"))
            }
            _ => {}
        }
        if let (Some(old), Some(new)) = (old, new) {
            changes.fields(&format!("{label}: "), old, new, &["required"]);
        }
    }
}

/// A value of the wrong type as it is; a proper object's flags are compared by name.
fn or_absent(capabilities: &Value) -> Value {
    if capabilities.is_object() { Value::Null } else { capabilities.clone() }
}

fn skill(changes: &mut Changes, id: &str, [old, new]: [&Value; 2], cards: [&Value; 2]) {
    if old == new {
        return;
    }
    let owner = format!("skill {}: ", quoted(id));
    let mut handled = vec!["securityRequirements"];
    for (key, noun) in [("tags", "tag"), ("examples", "example")] {
        if [old, new].iter().all(|skill| skill[key].is_array() || skill[key].is_null()) {
            changes.sets(
                &format!("{owner}{noun}"),
                &texts(&old[key]),
                &texts(&new[key]),
                Effect::Harmless,
            );
            handled.push(key);
        }
    }
    // Where a skill says nothing, callers go by the card.
    let effective = |card_key: &str, key: &str| {
        (old[key] != new[key]).then(|| {
            [(old, cards[0]), (new, cards[1])]
                .map(|(skill, card)| skill.get(key).unwrap_or(&card[card_key]))
        })
    };
    for (card_key, key, noun) in MODES {
        if let Some([old, new]) = effective(card_key, key) {
            modes(changes, &format!("{owner}{noun}"), old, new);
        }
        handled.push(key);
    }
    if let Some([old, new]) = effective("securityRequirements", "securityRequirements") {
        security::requirements(changes, &owner, old, new);
    }
    changes.fields(&owner, old, new, &handled);
}

/// Dropping a mode breaks callers, unless a wildcard still covers it.
fn modes(changes: &mut Changes, noun: &str, old: &Value, new: &Value) {
    let (old, new) = (texts(old), texts(new));
    for mode in old.difference(&new) {
        let wildcard = format!("{}/*", mode.split('/').next().unwrap_or_default());
        let is_covered = new.contains("*/*") || new.contains(wildcard.as_str());
        changes.add(Effect::breaking_if(!is_covered), format!("{noun} {} removed", quoted(mode)));
    }
    changes.sets(noun, &old.intersection(&new).copied().collect(), &new, Effect::Harmless);
}
