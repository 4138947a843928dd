//! The constants that writers and the reader share.

/// Starts every record; a kind and a version byte follow. It is text, so that `concat!`
/// can write a note, and its first byte is rare in binaries, so that a search is quick.
pub const MARKER: &str = "\u{10a2a2}card";
pub const CARD_KIND: u8 = b'C';
pub const NOTE_KIND: u8 = b'S';
pub const VERSION: u8 = b'1';

/// The marker, kind, version and body length.
pub const FRAME_HEAD: usize = MARKER.len() + 2 + 4;
/// The body length again, inverted.
pub const FRAME_TAIL: usize = 4;
/// The checksum and the lengths of the two cards.
pub const BODY_HEAD: usize = 12;

pub const FIELD: char = '\u{1f}';
pub const ENTRY: char = '\u{1e}';
pub const NOTE_END: char = '\u{1d}';

/// The hexadecimal digits that precede the module path in a handler's identity.
pub const TAG_DIGITS: usize = 8;
