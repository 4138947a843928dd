//! What the tests share: cards to start from, and ways to edit them.

mod scratch;
mod server;

use std::path::Path;

use serde_json::Value;

pub use scratch::{Run, Scratch, agent};
pub use server::{Request, Response, Server};

pub const TIDES: &str = include_str!("../../fixtures/tides.json");
pub const FERRIES: &str = include_str!("../../fixtures/ferries-0.3.json");
/// Has every field of A2A 1.0 that attributes can say.
pub const LOANS: &str = include_str!("../../../../tests/fixtures/loans.json");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[track_caller]
pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error} in {json}"))
}

/// `text` with the first `old` replaced.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no {old} to replace");
    text.replacen(old, new, 1)
}

/// `card` with the value at `pointer` set, or removed if `value` is null.
pub fn with(card: &str, pointer: &str, value: Value) -> String {
    let mut card = parsed(card);
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (card.pointer_mut(parent).unwrap(), value) {
        (Value::Array(items), Value::Null) => drop(items.remove(key.parse().unwrap())),
        (Value::Array(items), value) => items[key.parse::<usize>().unwrap()] = value,
        (object, Value::Null) => drop(object.as_object_mut().unwrap().remove(key).unwrap()),
        (object, value) => object[key] = value,
    }
    card.to_string()
}
