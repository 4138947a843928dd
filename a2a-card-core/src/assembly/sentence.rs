//! [`naming::sentence`](crate::naming::sentence) for an id that is not a literal.
//!
//! Unicode's case tables are not available here, so only an ASCII letter is raised.

use super::bytes::{put, text};
use crate::rules::DEFAULT_MAX_BYTES;

/// The length for [`sentence`]: none for an id too long to read before a manifest takes it.
pub const fn sentence_len(id: &str) -> usize {
    if id.len() > DEFAULT_MAX_BYTES { 0 } else { id.len() }
}

pub const fn sentence<const LEN: usize>(id: &str) -> [u8; LEN] {
    let mut name = [0; LEN];
    if LEN > 0 {
        put(&mut name, id.as_bytes());
        to_sentence(&mut name);
    }
    name
}

/// What `Skill::name` gives: the [`sentence`], or the id where there is none.
pub const fn default_name<'a>(id: &'a str, sentence: &'a [u8]) -> &'a str {
    if sentence.is_empty() { id } else { text(sentence) }
}

/// No JSON escape holds a byte that this changes, so `id` may be escaped already.
pub(super) const fn to_sentence(mut id: &mut [u8]) {
    if let [first, ..] = id {
        first.make_ascii_uppercase();
    }
    while let [byte, rest @ ..] = id {
        if let b'-' | b'_' = *byte {
            *byte = b' ';
        }
        id = rest;
    }
}

/// How much [`to_sentence`] lowers the sum of the bytes.
pub(super) const fn checksum_loss(id: &str) -> u64 {
    let mut rest = id.as_bytes();
    let mut loss = if let [b'a'..=b'z', ..] = rest { (b'a' - b'A') as u64 } else { 0 };
    while let [byte, others @ ..] = rest {
        if let b'-' | b'_' = *byte {
            loss += (*byte - b' ') as u64;
        }
        rest = others;
    }
    loss
}
