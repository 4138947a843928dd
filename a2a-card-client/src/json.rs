//! JSON from a stranger, and JSON whose numbers are doubles.

use a2a_card_core::untrusted::{MOST_EXACT, RESERVED_KEY, count, has_reserved_key};
use serde_json::Value;

use crate::error::{ErrorKind, Result};

/// A parsed value can take a hundred times the size of its text.
pub const MOST_VALUES: usize = 500_000;

/// Parses `text`, and takes its values from those that are `left`.
pub fn parse(text: &[u8], left: &mut usize) -> Result<Value> {
    if has_reserved_key(text) {
        let message = format!("the response has a key that starts with `{RESERVED_KEY}`");
        return Err(ErrorKind::BadResponse.error(message));
    }
    *left = left.checked_sub(count(text).1).ok_or_else(|| {
        ErrorKind::BadResponse.error(format!("the response has over {MOST_VALUES} JSON values"))
    })?;
    serde_json::from_slice(text)
        .map_err(|error| ErrorKind::BadResponse.error(format!("the response is not JSON: {error}")))
}

/// The value that `text` spells, unless a long integer such as an order number would be rounded.
pub fn exactly(text: &str) -> Option<Value> {
    let value = parse(text.as_bytes(), &mut { MOST_VALUES }).ok()?;
    let is_past_64_bits = value.is_f64() && !text.contains(['.', 'e', 'E']);
    (!is_past_64_bits && !has_long_integer(&value)).then_some(value)
}

/// Whether `value` holds an integer that a double may round.
pub fn has_long_integer(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.as_i128().is_some_and(|it| it.unsigned_abs() > MOST_EXACT.into())
        }
        Value::Array(items) => items.iter().any(has_long_integer),
        Value::Object(fields) => fields.values().any(has_long_integer),
        _ => false,
    }
}
