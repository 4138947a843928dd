//! Joins a card in const evaluation. Only the macros' output calls this.
//!
//! Const evaluation is an interpreter, thousands of times slower than compiled
//! code. So literal text arrives escaped, measured and hashed, and is only copied.

mod checks;
mod fragment;
mod manifest;
mod message;

pub use crate::rules::essential::Check;
pub use checks::{check_list, check_text};
pub use fragment::{Fragment, Piece};
pub use manifest::{Manifest, Section, Tally};

/// [`naming::sentence`](crate::naming::sentence) for an id that is not a literal.
/// Unicode's case tables are not available here, so only an ASCII letter is raised.
pub const fn sentence<const LEN: usize>(id: &str) -> [u8; LEN] {
    let mut name = [0; LEN];
    let mut index = 0;
    while index < LEN {
        name[index] = match id.as_bytes()[index] {
            b'-' | b'_' => b' ',
            byte if index == 0 => byte.to_ascii_uppercase(),
            byte => byte,
        };
        index += 1;
    }
    name
}

/// Bytes that were joined from whole strings, as a string again.
pub const fn text(utf8: &[u8]) -> &str {
    match str::from_utf8(utf8) {
        Ok(text) => text,
        Err(_) => panic!("a2a-card joined text that is not UTF-8"),
    }
}

/// Copies `bytes` to the start of `out`, and gives the rest of `out`.
const fn put<'a>(mut out: &'a mut [u8], mut bytes: &[u8]) -> &'a mut [u8] {
    // Interpreting the two library calls below takes as long as moving this many bytes.
    if bytes.len() < 28 {
        while let [byte, others @ ..] = bytes {
            let [first, rest @ ..] = out else { panic!("a2a-card measured a card too short") };
            *first = *byte;
            out = rest;
            bytes = others;
        }
        return out;
    }
    let (head, rest) = out.split_at_mut(bytes.len());
    head.copy_from_slice(bytes);
    rest
}
