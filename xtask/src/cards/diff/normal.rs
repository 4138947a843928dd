//! The form in which two cards that mean the same are equal.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::schema::{Kind, Presence};
use a2a_card_core::rules::v1_0::{CAPABILITIES, CARD};

use crate::cards::convert::{repaired, visit};

/// In 1.0 form, repaired, and without the values that mean the same as none.
pub fn normalized(original: Node) -> Node {
    let mut card = repaired(original, &mut Notes::default());
    visit(&mut card, &CARD, &mut |object, shape, pointer| {
        let is_capabilities = pointer.strip_prefix('/') == Some(CAPABILITIES.key);
        let Value::Object(members) = &mut object.value else { return };
        members.retain(|member| {
            let default_is_none = is_capabilities
                || shape.field(&member.key).is_some_and(|field| {
                    field.presence == Presence::Implicit
                        || matches!(field.kind, Kind::Map(_) | Kind::Tags)
                });
            !(matches!(member.node.value, Value::Null)
                || (default_is_none && member.node.is_default()))
        });
    });
    card
}
