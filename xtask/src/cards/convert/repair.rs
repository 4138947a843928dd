//! Repairs within one object, where the intent is plain.

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::{kebab_case, sentence};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::media_type::meant_media_type;
use a2a_card_core::rules::schema::{Field, Kind, Presence, Shape};
use a2a_card_core::rules::v1_0::{
    DESCRIPTION, EXTENSION_URI, EXTENSIONS, SKILL_ID, SKILL_NAME, SKILLS,
};
use a2a_card_core::rules::values::{major_minor, respelt_binding};

use super::growth::may_multiply;
use super::respell::respell;

/// Repairs each field of `object`, and puts them first, in the spec's order.
pub fn repair(object: &mut Node, shape: &Shape, pointer: &str, notes: &mut Notes) {
    respell(object, shape, pointer, notes);
    let mut members = Vec::new();
    for field in shape.fields {
        let pointer = || child_pointer(pointer, field.key);
        let is_optional_url =
            matches!(field.kind, Kind::Url | Kind::IconUrl) && field.presence == Presence::Explicit;
        match object.take(field.key).map(|member| member.node) {
            Some(node) if is_optional_url && node.is_default() => {
                notes.dropped(&pointer(), "it is empty")
            }
            Some(mut node) => {
                value(&mut node, field.kind, &pointer(), notes);
                named_entries(&mut node, field, &pointer(), notes);
                members.push(Member::new(field.key, node));
            }
            None => {
                if let Some(default) =
                    default(field.key).filter(|_| field.presence == Presence::Required)
                {
                    notes.repaired(&pointer(), &format!("assumed {}", default.to_compact()));
                    members.push(Member::new(field.key, default));
                }
            }
        }
    }
    if let Value::Object(strays) = &mut object.value {
        members.append(strays);
        members.shrink_to_fit();
        *strays = members;
    }
}

/// Leaves `object` with only its shape's fields.
pub fn drop_strays(object: &mut Node, shape: &Shape, pointer: &str, notes: &mut Notes) {
    let Value::Object(members) = &mut object.value else { return };
    for stray in members.extract_if(.., |member| shape.field(&member.key).is_none()) {
        let pointer = child_pointer(pointer, &stray.key);
        notes.dropped_value(&pointer, &stray.node, "A2A 1.0 has no such field");
    }
}

/// Some cards list skills and extensions by name alone.
fn named_entries(list: &mut Node, field: &Field, pointer: &str, notes: &mut Notes) {
    let names = list.items().iter().filter(|entry| entry.text().is_some());
    if ![SKILLS.key, EXTENSIONS.key].contains(&field.key) || !may_multiply(names) {
        return;
    }
    for (index, entry) in list.items_mut().iter_mut().enumerate() {
        let Some(text) = entry.text() else { continue };
        let (object, how) = if field.key == SKILLS.key {
            (skill_stub(text), "assumed a skill of this name")
        } else {
            (Node::object([(EXTENSION_URI.key, text.into())]), "taken as an extension's `uri`")
        };
        notes.repaired(&format!("{pointer}/{index}"), how);
        *entry = object;
    }
}

/// Without tags, which only the agent's author can give.
fn skill_stub(text: &str) -> Node {
    let is_prose = text.contains(char::is_whitespace);
    let (id, name) = if is_prose {
        (kebab_case(text), text.to_owned())
    } else {
        (text.to_owned(), sentence(text))
    };
    let name = Node::from(name.as_str());
    Node::object([
        (SKILL_ID.key, id.as_str().into()),
        (SKILL_NAME.key, name.clone()),
        (DESCRIPTION.key, name),
    ])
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
