//! The list of changes, and comparisons that any part of a card can use.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::secret;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Breaking,
    Harmless,
    /// No change, but something to know about the one before.
    Note,
}

impl Effect {
    pub fn breaking_if(is_breaking: bool) -> Self {
        if is_breaking { Self::Breaking } else { Self::Harmless }
    }
}

#[derive(Default)]
pub struct Changes(Vec<(Effect, String)>);

impl Changes {
    pub fn add(&mut self, effect: Effect, what: impl Into<String>) {
        self.0.push((effect, what.into()));
    }

    pub fn len(&self) -> usize {
        self.0.iter().filter(|(effect, _)| *effect != Effect::Note).count()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn breaking(&self) -> usize {
        self.0.iter().filter(|(effect, _)| *effect == Effect::Breaking).count()
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(effect, what)| {
            let mark = match effect {
                Effect::Breaking => "breaking",
                Effect::Harmless => "change",
                Effect::Note => "note",
            };
            format!("{mark:>8}  {what}")
        })
    }

    /// Compares two sets of names, and says whether they differ.
    pub fn sets(
        &mut self,
        noun: &str,
        old: &BTreeSet<&str>,
        new: &BTreeSet<&str>,
        removal: Effect,
    ) -> bool {
        for name in old.difference(new) {
            self.add(removal, format!("{noun} {} removed", quoted(name)));
        }
        for name in new.difference(old) {
            self.add(Effect::Harmless, format!("{noun} {} added", quoted(name)));
        }
        old != new
    }

    /// Compares the members of two objects, other than the `handled` ones.
    pub fn fields(&mut self, owner: &str, old: &Value, new: &Value, handled: &[&str]) {
        let keys: BTreeSet<_> = members(old).chain(members(new)).map(|(key, _)| key).collect();
        for key in keys.into_iter().filter(|key| !handled.contains(key)) {
            self.value(&format!("{owner}{}", quoted(key)), &old[key], &new[key], Effect::Harmless);
        }
    }

    pub fn value(&mut self, label: &str, old: &Value, new: &Value, effect: Effect) {
        match (old, new) {
            _ if same(old, new) => {}
            (Value::Null, _) => self.add(effect, format!("{label} added: {}", shown(new))),
            (_, Value::Null) => self.add(effect, format!("{label} removed")),
            _ => self.add(effect, format!("{label} changed from {} to {}", shown(old), shown(new))),
        }
    }
}

/// Equal as ProtoJSON reads them, which holds every number as a double.
pub fn same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.len() == new.len()
                && old.iter().all(|(key, old)| new.get(key).is_some_and(|new| same(old, new)))
        }
        _ => old == new,
    }
}

pub fn shown(value: &Value) -> String {
    fn holds_key(node: &Node) -> bool {
        let children = node.items().iter().chain(node.members().iter().map(|member| &member.node));
        secret::is_private_jwk(node) || children.into_iter().any(holds_key)
    }
    match value {
        Value::String(text) => quoted(text),
        _ if holds_key(&value.into()) => "a value with a private key".into(),
        _ => quoted(&value.to_string()),
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

pub fn texts(list: &Value) -> BTreeSet<&str> {
    items(list).iter().filter_map(Value::as_str).collect()
}

/// The entries of two lists, paired by the text under `key`. Repeats pair up in order.
pub fn paired<'a>(
    old: &'a Value,
    new: &'a Value,
    key: &str,
) -> Vec<(&'a str, Option<&'a Value>, Option<&'a Value>)> {
    let mut sides: BTreeMap<&str, [Vec<&Value>; 2]> = BTreeMap::new();
    for (side, list) in [old, new].into_iter().enumerate() {
        for entry in items(list) {
            let name = entry[key].as_str().or(entry.as_str()).unwrap_or_default();
            sides.entry(name).or_default()[side].push(entry);
        }
    }
    let mut pairs = Vec::new();
    for (name, [old, new]) in sides {
        let pair = |index| (name, old.get(index).copied(), new.get(index).copied());
        pairs.extend((0..old.len().max(new.len())).map(pair));
    }
    pairs
}
