//! JSON text from a tree.

use super::node::{Node, Value};

/// How `byte` is written inside a JSON string, when not as itself.
/// The macros and const evaluation share this, so both give the same bytes.
pub const fn escape(byte: u8) -> Option<&'static str> {
    const CONTROLS: [&str; 32] = [
        "\\u0000", "\\u0001", "\\u0002", "\\u0003", "\\u0004", "\\u0005", "\\u0006", "\\u0007",
        "\\b", "\\t", "\\n", "\\u000b", "\\f", "\\r", "\\u000e", "\\u000f", "\\u0010", "\\u0011",
        "\\u0012", "\\u0013", "\\u0014", "\\u0015", "\\u0016", "\\u0017", "\\u0018", "\\u0019",
        "\\u001a", "\\u001b", "\\u001c", "\\u001d", "\\u001e", "\\u001f",
    ];
    match byte {
        b'"' => Some("\\\""),
        b'\\' => Some("\\\\"),
        0..32 => Some(CONTROLS[byte as usize]),
        _ => None,
    }
}

/// Appends `text` as a JSON string.
#[inline]
pub fn write_text(out: &mut String, text: &str) {
    out.push('"');
    let bytes = text.as_bytes();
    let (mut written, mut index) = (0, 0);
    // A plain loop: macros run unoptimised, where iterators cost several times more.
    while index < bytes.len() {
        if let Some(escaped) = escape(bytes[index]) {
            out.push_str(&text[written..index]);
            out.push_str(escaped);
            written = index + 1;
        }
        index += 1;
    }
    out.push_str(&text[written..]);
    out.push('"');
}

impl Node {
    #[inline]
    pub fn to_compact(&self) -> String {
        let mut out = String::new();
        self.write(&mut out, None);
        out
    }

    /// Indented by two spaces, with a final newline.
    #[inline]
    pub fn to_indented(&self) -> String {
        let mut out = String::new();
        self.write(&mut out, Some(0));
        out.push('\n');
        out
    }

    #[inline]
    fn write(&self, out: &mut String, depth: Option<usize>) {
        let inner = depth.map(|depth| depth + 1);
        match &self.value {
            Value::Null | Value::Deferred(_) => out.push_str("null"),
            Value::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Value::Number(digits) => out.push_str(digits),
            Value::Text(text) => write_text(out, text),
            Value::List(items) if items.is_empty() => out.push_str("[]"),
            Value::Object(members) if members.is_empty() => out.push_str("{}"),
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    out.push(if index == 0 { '[' } else { ',' });
                    new_line(out, inner);
                    item.write(out, inner);
                }
                new_line(out, depth);
                out.push(']');
            }
            Value::Object(members) => {
                for (index, member) in members.iter().enumerate() {
                    out.push(if index == 0 { '{' } else { ',' });
                    new_line(out, inner);
                    write_text(out, &member.key);
                    out.push_str(if depth.is_some() { ": " } else { ":" });
                    member.node.write(out, inner);
                }
                new_line(out, depth);
                out.push('}');
            }
        }
    }
}

#[inline]
fn new_line(out: &mut String, depth: Option<usize>) {
    if let Some(depth) = depth {
        out.push('\n');
        for _ in 0..depth {
            out.push_str("  ");
        }
    }
}
