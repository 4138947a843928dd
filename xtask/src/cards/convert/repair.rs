//! Repairs within one object, where the intent is plain.

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::folded;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::media_type::meant_media_type;
use a2a_card_core::rules::schema::{Kind, Presence, Shape};
use a2a_card_core::rules::values::{major_minor, respelt_binding};

/// Gives keys the spec's casing, and keeps the last of any that repeat.
pub fn respell(object: &mut Node, shape: &Shape, pointer: &str, notes: &mut Notes) {
    let Value::Object(members) = &mut object.value else { return };
    let spellings: Vec<_> = members.iter().map(|member| folded(&member.key)).collect();
    let mut is_kept = vec![true; members.len()];
    for key in shape.keys().into_iter().chain(shape.strays.iter().map(|stray| stray.key)) {
        let spelling = folded(key);
        let uses: Vec<_> =
            (0..members.len()).filter(|&index| spellings[index] == spelling).collect();
        let exact = uses.iter().rfind(|&&index| members[index].key == key);
        let Some(&kept) = exact.or(uses.last()) else { continue };
        for index in uses {
            let pointer = child_pointer(pointer, &members[index].key);
            if index != kept {
                notes.dropped(&pointer, &format!("`{key}` is given again"));
                is_kept[index] = false;
            } else if members[index].key != key {
                notes.repaired(&pointer, &format!("renamed to `{key}`"));
                key.clone_into(&mut members[index].key);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    members.retain(|_| is_kept.next() == Some(true));
}

/// Leaves `object` with only its shape's fields, in the spec's order.
pub fn repair(object: &mut Node, shape: &Shape, pointer: &str, notes: &mut Notes) {
    respell(object, shape, pointer, notes);
    let mut members = Vec::new();
    for field in shape.fields {
        let pointer = child_pointer(pointer, field.key);
        match object.take(field.key).map(|member| member.node) {
            Some(mut node) if !matches!(node.value, Value::Null) => {
                if matches!(field.kind, Kind::Url | Kind::IconUrl)
                    && field.presence == Presence::Explicit
                    && node.is_default()
                {
                    notes.dropped(&pointer, "it is empty");
                    continue;
                }
                value(&mut node, field.kind, &pointer, notes);
                members.push(Member::new(field.key, node));
            }
            absent => {
                let default = default(field.key).filter(|_| field.presence == Presence::Required);
                if let Some(default) = default {
                    notes.repaired(&pointer, &format!("assumed {}", default.to_compact()));
                    members.push(Member::new(field.key, default));
                } else if absent.is_some() {
                    notes.repaired(&pointer, "null means absent, so it is left out");
                }
            }
        }
    }
    for stray in object.members() {
        let pointer = child_pointer(pointer, &stray.key);
        notes.dropped_value(&pointer, &stray.node, "A2A 1.0 has no such field");
    }
    object.value = Value::Object(members);
}

/// What older versions took a field to be when it was left out.
fn default(key: &str) -> Option<Node> {
    match key {
        "capabilities" | "scopes" => Some(Node::object([])),
        "defaultInputModes" | "defaultOutputModes" => Some(vec![Node::from("text/plain")].into()),
        _ => None,
    }
}

fn value(node: &mut Node, kind: Kind, pointer: &str, notes: &mut Notes) {
    if let (Kind::Tags | Kind::List(Kind::Text | Kind::MediaType), Some(_)) = (kind, node.text()) {
        *node = vec![node.clone()].into();
        notes.repaired(pointer, "put in a list");
    }
    if let Kind::List(kind @ Kind::MediaType) = kind {
        for (index, item) in node.items_mut().iter_mut().enumerate() {
            value(item, *kind, &format!("{pointer}/{index}"), notes);
        }
    }
    let Some(text) = node.text() else { return };
    let meant = match kind {
        Kind::MediaType if !text.contains('/') => meant_media_type(text),
        Kind::Binding => respelt_binding(text),
        Kind::ProtocolVersion => major_minor(text),
        Kind::Choice(choices) => {
            choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(text))
        }
        _ => None,
    };
    if let Some(meant) = meant.filter(|meant| *meant != text) {
        notes.repaired(pointer, &format!("{} is now {}", quoted(text), quoted(meant)));
        *node = meant.into();
    }
}
