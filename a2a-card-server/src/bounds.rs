//! Limits on the shape of JSON, beside the one on its bytes.

use serde_json::Value;

/// The SDK keeps several copies of a request, each of which takes some 700 bytes for `{"":0}`.
const MOST_OBJECTS: usize = 20_000;
const MOST_VALUES: usize = 500_000;

/// The SDK can read a value that is 32 deep, but then cannot write the task that holds it.
const MOST_DEPTH: usize = 24;

/// Under such a key, serde_json parses a string as more JSON, which no count here would see.
const RESERVED: &str = "$serde_json::private::";

/// Says which limit JSON text is over, without parsing it.
pub fn check_text(json: &[u8]) -> Result<(), String> {
    if spells_reserved_key(json) {
        return Err(format!("no key may start with `{RESERVED}`; send such JSON as a file"));
    }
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

fn spells_reserved_key(json: &[u8]) -> bool {
    let mut start = 0;
    outside_strings(json).filter(|(_, byte)| matches!(byte, b'{' | b',' | b':')).any(
        |(end, byte)| {
            let key = json[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
            byte == b':'
                && matches!(key, [b'"', b'$' | b'\\', ..])
                && serde_json::from_slice::<String>(key).is_ok_and(|key| key.starts_with(RESERVED))
        },
    )
}

/// Says why a value could be stored but not read again.
pub fn check_value(value: &Value) -> Result<(), String> {
    check_within(value, MOST_DEPTH)
}

fn check_within(value: &Value, depth: usize) -> Result<(), String> {
    let check_child = |child| check_within(child, depth - 1);
    match value {
        Value::Array(_) | Value::Object(_) if depth == 0 => {
            Err(format!("is nested over {MOST_DEPTH} deep"))
        }
        Value::Array(items) => items.iter().try_for_each(check_child),
        Value::Object(members) if members.keys().any(|key| key.starts_with(RESERVED)) => {
            Err(format!("has a key that starts with `{RESERVED}`"))
        }
        Value::Object(members) => members.values().try_for_each(check_child),
        _ => Ok(()),
    }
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
