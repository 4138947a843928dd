//! Gives an object's keys the form that the later steps look for.

use a2a_card_core::json::{Node, Value, child_pointer};
use a2a_card_core::naming::is_respelt;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::schema::Shape;

/// Gives keys the spec's casing, keeps the last of any that repeat, and leaves out nulls.
pub fn respell(object: &mut Node, shape: &Shape, pointer: &str, notes: &mut Notes) {
    let Value::Object(members) = &mut object.value else { return };
    if members.is_empty() {
        return;
    }
    let mut is_kept = vec![true; members.len()];
    for key in
        shape.fields.iter().map(|field| field.key).chain(shape.strays.iter().map(|stray| stray.key))
    {
        let uses: Vec<_> =
            (0..members.len()).filter(|&index| is_respelt(&members[index].key, key)).collect();
        let is_set = |index: &&usize| !matches!(members[**index].node.value, Value::Null);
        let exact = uses.iter().filter(is_set).rfind(|&&index| members[index].key == key);
        let kept = exact.or(uses.iter().rfind(is_set)).copied();
        for index in uses {
            let member = &mut members[index];
            is_kept[index] = kept == Some(index);
            let pointer = || child_pointer(pointer, &member.key);
            if matches!(member.node.value, Value::Null) {
                notes.repaired(&pointer(), "null means absent, so it is left out");
            } else if !is_kept[index] {
                notes.dropped(&pointer(), &format!("`{key}` is given again"));
            } else if member.key != key {
                notes.repaired(&pointer(), &format!("renamed to `{key}`"));
                key.clone_into(&mut member.key);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    members.retain(|_| is_kept.next() == Some(true));
}
