//! Tells the start of a record that was cut off from a marker that is there by chance.

use a2a_card_core::record::{BODY_HEAD, CARD_KIND, FIELD, FRAME_HEAD, MARKER, NOTE_KIND, VERSION};

/// The longest card record that is read. Four bytes of a card's text never spell a length this
/// short, as JSON escapes the bytes below 0x20.
pub const LONGEST_CARD_RECORD: usize = 32 << 20;
/// The frame's and the body's numbers, which tell one card's record from another's.
pub const CARD_HEAD: usize = FRAME_HEAD + BODY_HEAD;

/// Whether `bytes`, from a marker on, agree with a card record for as long as they last.
pub fn opens_card(bytes: &[u8]) -> bool {
    let from = |at: usize| bytes.get(at..).unwrap_or_default();
    let number = |at| from(at).first_chunk().map(|&number| u64::from(u32::from_le_bytes(number)));
    let [body, public, extended] = [FRAME_HEAD - 4, FRAME_HEAD + 4, FRAME_HEAD + 8].map(number);
    let least_body = BODY_HEAD as u64 + public.unwrap_or(0) + extended.unwrap_or(0);
    agree(from(MARKER.len()), &[CARD_KIND, VERSION])
        && body.is_none_or(|body| least_body < body && body <= LONGEST_CARD_RECORD as u64)
        && public != Some(0)
        && agree(from(CARD_HEAD), b"{\"")
}

/// Whether `bytes`, from a marker to the end of the file, are the first part of a note.
pub fn opens_note(bytes: &[u8]) -> bool {
    let is_in_note = |&byte: &u8| byte == FIELD as u8 || !(byte.is_ascii_control() || byte == b'"');
    agree(&bytes[MARKER.len()..], &[NOTE_KIND, VERSION]) && bytes.iter().all(is_in_note)
}

fn agree(bytes: &[u8], expected: &[u8]) -> bool {
    bytes.iter().zip(expected).all(|(byte, expected)| byte == expected)
}
