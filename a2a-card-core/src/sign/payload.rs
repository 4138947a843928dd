//! The two forms of a card that get signed.

use serde_json::{Map, Value};

use super::error::SignatureError;
use crate::json::child_pointer;
use crate::rules::schema::{Kind, Presence};
use crate::rules::v1_0;

/// The fields that a signature leaves out, as JSON Pointers.
/// Anyone can add, remove or (if unknown) change them without breaking it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// Empty values, such as a requirement without scopes, which the form of the
    /// Python and JS SDKs strips. The spec's form covers them.
    pub outside_sdk_form: Vec<String>,
    /// Keys that A2A 1.0 does not define, which neither form covers.
    pub outside_both_forms: Vec<String>,
}

/// What gets signed.
pub struct Payloads {
    /// RFC 8785, without signatures and default values.
    pub spec: String,
    /// The same, also without any `""`, `[]`, `{}` or `null`.
    pub sdk: String,
    /// What the two leave out.
    pub coverage: Coverage,
}

impl Payloads {
    /// Both forms of an A2A 1.0 card.
    pub fn of(card: &Value) -> Result<Self, SignatureError> {
        let mut coverage = Coverage::default();
        let spec = spec_form(card, Kind::Object(&v1_0::CARD), "", &mut coverage.outside_both_forms);
        let sdk = sdk_form(&spec, "", &mut coverage.outside_sdk_form);
        let canonical =
            |form| serde_json_canonicalizer::to_string(form).map_err(SignatureError::card);
        Ok(Self {
            spec: canonical(&spec)?,
            sdk: canonical(&sdk.unwrap_or_else(|| Map::new().into()))?,
            coverage,
        })
    }
}

fn spec_form(value: &Value, kind: Kind, pointer: &str, unknown: &mut Vec<String>) -> Value {
    match (kind, value) {
        (Kind::Object(shape) | Kind::OneOf(shape), Value::Object(members)) => {
            let mut form = Map::new();
            for (key, member) in members {
                let pointer = child_pointer(pointer, key);
                match shape.field(key) {
                    None => unknown.push(pointer),
                    Some(_) if pointer == "/signatures" || member.is_null() => {}
                    Some(field)
                        if matches!(field.presence, Presence::Implicit | Presence::Advised)
                            && (is_empty(member) || *member == false) => {}
                    Some(field) => {
                        form.insert(key.clone(), spec_form(member, field.kind, &pointer, unknown));
                    }
                }
            }
            form.into()
        }
        (Kind::Map(kind), Value::Object(members)) => members
            .iter()
            .map(|(key, member)| {
                (key, spec_form(member, *kind, &child_pointer(pointer, key), unknown))
            })
            .collect(),
        (Kind::List(kind), Value::Array(items)) => (items.iter().enumerate())
            .map(|(index, item)| spec_form(item, *kind, &format!("{pointer}/{index}"), unknown))
            .collect(),
        _ => value.clone(),
    }
}

/// `None` if nothing is left of `value`. `stripped` gets the innermost empty values.
fn sdk_form(value: &Value, pointer: &str, stripped: &mut Vec<String>) -> Option<Value> {
    if is_empty(value) {
        stripped.push(pointer.to_owned());
        return None;
    }
    let form = match value {
        Value::Object(members) => members
            .iter()
            .filter_map(|(key, member)| {
                Some((key, sdk_form(member, &child_pointer(pointer, key), stripped)?))
            })
            .collect(),
        Value::Array(items) => (items.iter().enumerate())
            .filter_map(|(index, item)| sdk_form(item, &format!("{pointer}/{index}"), stripped))
            .collect(),
        _ => value.clone(),
    };
    (!is_empty(&form)).then_some(form)
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
