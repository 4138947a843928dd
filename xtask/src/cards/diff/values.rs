//! Reads and compares JSON values, of which either may be absent.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::secret;

/// The old and the new value.
pub type Pair<'a> = [Option<&'a Node>; 2];

pub fn at<'a>(pair: Pair<'a>, key: &str) -> Pair<'a> {
    pair.map(|side| side?.get(key))
}

pub fn items(list: Option<&Node>) -> &[Node] {
    list.map_or(&[], Node::items)
}

pub fn members(object: Option<&Node>) -> &[Member] {
    object.map_or(&[], Node::members)
}

pub fn texts(list: Option<&Node>) -> BTreeSet<&str> {
    items(list).iter().filter_map(Node::text).collect()
}

pub fn is_on(flag: Option<&Node>) -> bool {
    flag.is_some_and(|flag| matches!(flag.value, Value::Bool(true)))
}

/// The members of two objects, by key.
pub fn by_key(objects: Pair<'_>) -> BTreeMap<&str, Pair<'_>> {
    let mut pairs: BTreeMap<_, Pair> = BTreeMap::new();
    for (side, object) in objects.into_iter().enumerate() {
        for member in members(object) {
            pairs.entry(member.key.as_str()).or_default()[side] = Some(&member.node);
        }
    }
    pairs
}

/// The entries of two lists, paired by the text under `key`. Repeats pair up in order.
pub fn paired<'a>(lists: Pair<'a>, key: &str) -> Vec<(&'a str, Pair<'a>)> {
    let mut sides: BTreeMap<&str, [Vec<&Node>; 2]> = BTreeMap::new();
    for (side, list) in lists.into_iter().enumerate() {
        for entry in items(list) {
            sides.entry(entry.text_at(key).unwrap_or_default()).or_default()[side].push(entry);
        }
    }
    let mut pairs = Vec::new();
    for (name, [old, new]) in sides {
        let pair = |index| (name, [old.get(index).copied(), new.get(index).copied()]);
        pairs.extend((0..old.len().max(new.len())).map(pair));
    }
    pairs
}

/// Equal as ProtoJSON reads them, which holds every number as a double.
pub fn same(pair: Pair) -> bool {
    let [Some(old), Some(new)] = pair else { return pair.iter().all(Option::is_none) };
    match (&old.value, &new.value) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(old), Value::Bool(new)) => old == new,
        (Value::Text(old), Value::Text(new)) => old == new,
        (Value::Number(old), Value::Number(new)) => old.parse::<f64>() == new.parse(),
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| same([Some(old), Some(new)]))
        }
        (Value::Object(_), Value::Object(_)) => by_key(pair).into_values().all(same),
        _ => false,
    }
}

pub fn shown(value: Option<&Node>) -> String {
    fn holds_key(node: &Node) -> bool {
        let children = node.items().iter().chain(node.members().iter().map(|member| &member.node));
        secret::is_private_jwk(node) || children.into_iter().any(holds_key)
    }
    match value {
        None => "absent".into(),
        Some(Node { value: Value::Text(text), .. }) => quoted(text),
        Some(node) if holds_key(node) => "a value with a private key".into(),
        Some(node) => quoted(&node.to_compact()),
    }
}
