//! Limits on the shape of JSON, beside the one on its bytes.

use serde_json::Value;

/// The SDK keeps several copies of a request, each of which takes some 700 bytes for `{"":0}`.
const MOST_OBJECTS: usize = 20_000;
const MOST_VALUES: usize = 500_000;

/// The SDK can read a value that is 32 deep, but then cannot write the task that holds it.
pub const MOST_DEPTH: usize = 24;

/// Says which limit JSON text is over, without parsing it.
pub fn check_counts(json: &[u8]) -> Result<(), String> {
    if json.len() <= MOST_OBJECTS {
        return Ok(());
    }
    let (objects, values) = count(json);
    if objects > MOST_OBJECTS || values > MOST_VALUES {
        return Err(format!(
            "the JSON has over {MOST_OBJECTS} objects or {MOST_VALUES} values; send it as a file"
        ));
    }
    Ok(())
}

/// About how many bytes JSON text takes once it is parsed.
pub fn weight(json: &[u8]) -> usize {
    let (objects, values) = count(json);
    json.len() + 640 * objects + 32 * values
}

/// The objects and the values in JSON text.
fn count(json: &[u8]) -> (usize, usize) {
    let (mut objects, mut values) = (0, 0);
    for (_, byte) in outside_strings(json) {
        objects += usize::from(byte == b'{');
        values += usize::from(matches!(byte, b'{' | b'[' | b','));
    }
    (objects, values)
}

/// Each byte of JSON text that is in no string, with its position.
pub fn outside_strings(json: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let (mut is_in_string, mut is_escaped) = (false, false);
    json.iter().copied().enumerate().filter(move |&(_, byte)| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            _ => return !is_in_string,
        }
        false
    })
}

/// A parser quotes the whole of a wrong value, and then says what it expected.
pub fn clipped(error: &str) -> String {
    const KEPT_AT_EACH_END: usize = 200;
    let head = error.char_indices().nth(KEPT_AT_EACH_END);
    let tail = error.char_indices().nth_back(KEPT_AT_EACH_END);
    match head.zip(tail).filter(|(head, tail)| head < tail) {
        Some(((start, _), (end, _))) => format!("{}…{}", &error[..start], &error[end..]),
        None => error.to_owned(),
    }
}

pub fn is_too_deep(value: &Value) -> bool {
    is_deeper(value, MOST_DEPTH)
}

fn is_deeper(value: &Value, depth: usize) -> bool {
    let is_child_deeper = |child| is_deeper(child, depth - 1);
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(is_child_deeper),
        Value::Object(members) => depth == 0 || members.values().any(is_child_deeper),
        _ => false,
    }
}
