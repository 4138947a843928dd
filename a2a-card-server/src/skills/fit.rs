//! Whether a JSON object is meant for a skill: its handler reads it, and leaves no key over.

use serde_json::{Map, Value, json};

use super::reading::field_name;
use super::shape::{Described, Shape};
use crate::bounds::weight;

/// Finding what a type of unknown shape reads takes a try for each key.
const MOST_TRIED_KEYS: usize = 32;
const MOST_TRIED_WEIGHT: usize = 1024 * 1024;

/// `reads` tries the handler on an input.
pub fn fits(
    object: &Map<String, Value>,
    inputs: &[Described],
    reads: impl Fn(&Value) -> bool,
) -> bool {
    let is_named =
        |key: &String| inputs.iter().any(|it| key == it.name || key == field_name(it.name));
    let whole = || Value::Object(object.clone());
    match inputs {
        _ if object.is_empty() => false,
        [Described { shape: Shape::Unknown, .. }] => reads_each_key(object, reads),
        [Described { shape: Shape::Fields(own) | Shape::Variants(own), .. }] => {
            let is_own =
                |object: &Map<_, _>| object.keys().all(|key: &String| own.contains(&&**key));
            let wraps =
                |(key, inner): (_, &Value)| is_named(key) && inner.as_object().is_none_or(is_own);
            (is_own(object) || (object.len() == 1 && object.iter().all(wraps))) && reads(&whole())
        }
        _ => object.keys().all(is_named) && reads(&whole()),
    }
}

/// A flattened struct or a tagged enum does not say which keys it reads. It reads those whose value
/// it minds. A map minds every value but no key's name, and so would take any object.
fn reads_each_key(object: &Map<String, Value>, reads: impl Fn(&Value) -> bool) -> bool {
    if object.len() > MOST_TRIED_KEYS {
        return false;
    }
    let whole = Value::Object(object.clone());
    let renamed =
        || object.iter().map(|(key, value)| (format!("\0{key}"), value.clone())).collect();
    let minds = |key| {
        let mut spoilt = whole.clone();
        spoilt[key] = json!([[{"\0": [null]}], null]);
        !reads(&spoilt)
    };
    reads(&whole)
        && weight(whole.to_string().as_bytes()) <= MOST_TRIED_WEIGHT
        && !reads(&Value::Object(renamed()))
        && object.keys().all(minds)
}
