//! JSON from a stranger, and JSON whose numbers are doubles.

use serde_json::{Number, Value};

use crate::error::{ErrorKind, Result};

/// A parsed value can take a hundred times the size of its text.
pub const MOST_VALUES: usize = 500_000;

/// Up to here, a double holds every whole number.
const MOST_EXACT: u64 = 1 << 53;

/// Parses `text`, and takes its values from those that are `left`.
pub fn parse(text: &[u8], left: &mut usize) -> Result<Value> {
    *left = left.checked_sub(count_values(text)).ok_or_else(|| {
        ErrorKind::BadResponse.error(format!("the response has over {MOST_VALUES} JSON values"))
    })?;
    serde_json::from_slice(text)
        .map_err(|error| ErrorKind::BadResponse.error(format!("the response is not JSON: {error}")))
}

fn count_values(text: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, text.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' | b',' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// Turns `1250.0` into `1250`, which an integer type reads.
pub fn make_whole(value: &mut Value) {
    for_each_number(value, &mut |number| {
        let is_whole = |double: &f64| double.fract() == 0.0 && double.abs() <= MOST_EXACT as f64;
        if let Some(whole) = number.as_f64().filter(|double| number.is_f64() && is_whole(double)) {
            *number = (whole as i64).into();
        }
    });
}

/// Whether `value` holds an integer that a double may round.
pub fn has_long_integer(value: &mut Value) -> bool {
    let mut is_found = false;
    for_each_number(value, &mut |number| {
        is_found |= number.as_i128().is_some_and(|whole| whole.unsigned_abs() > MOST_EXACT.into());
    });
    is_found
}

fn for_each_number(value: &mut Value, visit: &mut impl FnMut(&mut Number)) {
    match value {
        Value::Number(number) => visit(number),
        Value::Array(items) => items.iter_mut().for_each(|item| for_each_number(item, visit)),
        Value::Object(fields) => fields.values_mut().for_each(|item| for_each_number(item, visit)),
        _ => {}
    }
}
