//! Moves capabilities from the top of a card into `capabilities`.

use std::collections::HashMap;

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::is_respelt;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::schema::Field;
use a2a_card_core::rules::v1_0::{
    CAPABILITIES, CAPABILITY_SET, EXTENDED_CARD, EXTENSION_REQUIRED, EXTENSION_URI, EXTENSIONS,
    OLDER_EXTENDED_KEYS,
};

pub fn lift(card: &mut Node, notes: &mut Notes) {
    // Capabilities of another type have their own finding, and can take nothing in.
    let can_take = card.get(CAPABILITIES.key).is_none_or(Node::is_object);
    let Value::Object(members) = &mut card.value else { return };
    let misplaced: Vec<_> =
        members.extract_if(.., |member| can_take && capability(member).is_some()).collect();
    if !misplaced.is_empty() && !card.has(CAPABILITIES.key) {
        card.set(CAPABILITIES.key, Node::object([]));
    }
    let Some(capabilities) = card.get_mut(CAPABILITIES.key) else { return };
    rename_extended_flag(capabilities, notes);
    for field in CAPABILITY_SET.fields {
        let given = || {
            misplaced
                .iter()
                .filter(|member| capability(member).is_some_and(|own| own.key == field.key))
        };
        let moved = format!("moved to `capabilities.{}`", field.key);
        let mut is_decided = capabilities.has(field.key);
        if field.key == EXTENSIONS.key
            && given().next().is_some()
            && capabilities.get(field.key).is_none_or(|old| field.kind.fits(&old.value))
        {
            let further = given().flat_map(|member| member.node.items());
            capabilities
                .set(field.key, joined(capabilities.items_at(field.key).to_vec(), further).into());
            given().for_each(|member| notes.repaired(&child_pointer("", &member.key), &moved));
            continue;
        }
        for Member { key, node, .. } in given().rev() {
            let pointer = child_pointer("", key);
            if std::mem::replace(&mut is_decided, true) {
                notes.dropped(&pointer, "`capabilities` decides this in A2A 1.0");
            } else {
                capabilities.set(field.key, node.clone());
                notes.repaired(&pointer, &moved);
            }
        }
    }
}

/// Some cards have moved the flag and kept its older name.
fn rename_extended_flag(capabilities: &mut Node, notes: &mut Notes) {
    for key in OLDER_EXTENDED_KEYS {
        if !capabilities.has(EXTENDED_CARD.key)
            && let Some(flag) = capabilities.take(key)
        {
            capabilities.set(EXTENDED_CARD.key, flag.node);
            notes.repaired(&format!("/capabilities/{key}"), "renamed to `extendedAgentCard`");
        }
    }
}

/// The capability that a top-level member states, if its value is of the right type.
fn capability(member: &Member) -> Option<&'static Field> {
    if OLDER_EXTENDED_KEYS.contains(&member.key.as_str()) {
        return Some(&EXTENDED_CARD);
    }
    let field = CAPABILITY_SET.fields.iter().find(|field| is_respelt(field.key, &member.key))?;
    let is_extension = |item: &Node| item.has(EXTENSION_URI.key) || item.text().is_some();
    (field.kind.fits(&member.node.value) && member.node.items().iter().all(is_extension))
        .then_some(field)
}

/// Each extension once, and required if either list says so.
fn joined<'a>(mut extensions: Vec<Node>, further: impl Iterator<Item = &'a Node>) -> Vec<Node> {
    let uri = |extension: &Node| extension.get(EXTENSION_URI.key).unwrap_or(extension).to_compact();
    let mut positions: HashMap<_, _> = extensions.iter().map(uri).zip(0..).collect();
    let mut required = Vec::new();
    for extension in further {
        let position = *positions.entry(uri(extension)).or_insert(extensions.len());
        let flag = extension.get(EXTENSION_REQUIRED.key).map(|flag| &flag.value);
        if position == extensions.len() {
            extensions.push(extension.clone());
        } else if matches!(flag, Some(Value::Bool(true))) {
            required.push(position);
        }
    }
    required.sort_unstable();
    required.dedup();
    for position in required {
        let extension = &mut extensions[position];
        if !extension.is_object() {
            *extension = Node::object([(EXTENSION_URI.key, extension.clone())]);
        }
        extension.set(EXTENSION_REQUIRED.key, Value::Bool(true).into());
    }
    extensions
}
