//! Walks a card beside its schema, to edit it.

use a2a_card_core::json::{Node, child_pointer};
use a2a_card_core::rules::schema::{Kind, Shape};

type Edit<'a> = dyn FnMut(&mut Node, &Shape, &str) + 'a;

/// Calls `edit` with each object that the schema knows, its shape and its pointer, outermost first.
pub fn visit(card: &mut Node, shape: &'static Shape, edit: &mut Edit) {
    walk(card, Kind::Object(shape), "", edit);
}

fn walk(node: &mut Node, kind: Kind, pointer: &str, edit: &mut Edit) {
    match kind {
        Kind::Object(shape) | Kind::OneOf(shape) if node.is_object() => {
            edit(node, shape, pointer);
            for member in node.members_mut() {
                if let Some(field) = shape.field(&member.key) {
                    walk(&mut member.node, field.kind, &child_pointer(pointer, field.key), edit);
                }
            }
        }
        Kind::List(kind) => {
            for (index, item) in node.items_mut().iter_mut().enumerate() {
                walk(item, *kind, &format!("{pointer}/{index}"), edit);
            }
        }
        Kind::Map(kind) => {
            for member in node.members_mut() {
                walk(&mut member.node, *kind, &child_pointer(pointer, &member.key), edit);
            }
        }
        _ => {}
    }
}
