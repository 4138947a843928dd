//! A stretch of JSON, part literal and part const values.

use super::bytes::put;
use super::sentence::{checksum_loss, to_sentence};
use crate::digest::checksum;
use crate::json::escape;
use crate::rules::DEFAULT_MAX_BYTES;

#[derive(Clone, Copy)]
pub enum Piece {
    /// JSON that the macro wrote and summed.
    Json(&'static str),
    Flag(bool),
    Text(&'static str),
    /// An id, written as a skill's default name.
    Sentence(&'static str),
    List(&'static [&'static str]),
    /// A value between two stretches of JSON, all left out when it is empty.
    /// Braced, as before Rust 1.89 only braces extend the life of a borrowed `value`.
    Optional {
        before: &'static str,
        value: &'static Piece,
        after: &'static str,
    },
}

#[derive(Clone, Copy)]
pub struct Fragment {
    /// The JSON before the first const value: usually all of it.
    lead: &'static str,
    pieces: &'static [Piece],
    pub(crate) len: usize,
    pub(crate) sum: u64,
    pub(super) needs_escapes: bool,
    /// It is too long to read until a manifest has room for it. `len` is then a lower
    /// bound, and `sum` leaves the const values out.
    pub(super) is_unread: bool,
}

impl Fragment {
    /// `sum` covers `lead` and every [`Piece::Json`] that follows.
    pub const fn new(lead: &'static str, sum: u64) -> Self {
        Self { lead, pieces: &[], len: lead.len(), sum, needs_escapes: false, is_unread: false }
    }

    pub const fn then(mut self, pieces: &'static [Piece]) -> Self {
        let literal_sum = self.sum;
        self.pieces = pieces;
        self.measure_pieces(DEFAULT_MAX_BYTES);
        if self.is_unread {
            (self.sum, self.needs_escapes) = (literal_sum, false);
        }
        self
    }

    /// With its exact length and sum, however long that takes.
    pub(super) const fn read(mut self) -> Self {
        if self.is_unread {
            (self.len, self.is_unread) = (self.lead.len(), false);
            self.measure_pieces(usize::MAX);
        }
        self
    }

    /// Text that ends past `longest` bytes is counted but not read.
    const fn measure_pieces(&mut self, longest: usize) {
        let mut rest = self.pieces;
        while let [piece, others @ ..] = rest {
            self.measure(piece, longest);
            rest = others;
        }
    }

    const fn measure(&mut self, piece: &Piece, longest: usize) {
        match *piece {
            Piece::Json(json) => self.len += json.len(),
            Piece::Flag(flag) => self.measure_json(flag_json(flag)),
            Piece::Text(text) => self.measure_text(text, longest),
            Piece::Sentence(id) => {
                self.measure_text(id, longest);
                if !self.is_unread {
                    self.sum -= checksum_loss(id);
                }
            }
            Piece::List(mut items) => {
                self.len += 2;
                self.sum += (b'[' + b']') as u64;
                while let [item, others @ ..] = items {
                    self.measure_text(item, longest);
                    if let [_, ..] = others {
                        self.len += 1;
                        self.sum += b',' as u64;
                    }
                    items = others;
                }
            }
            Piece::Optional { value: Piece::List([]), .. } => {}
            Piece::Optional { value: Piece::Text(text), .. } if text.is_empty() => {}
            Piece::Optional { before, value, after } => {
                self.measure_json(before);
                self.measure(value, longest);
                self.measure_json(after);
            }
        }
    }

    const fn measure_json(&mut self, json: &str) {
        self.len += json.len();
        self.sum += checksum(json.as_bytes());
    }

    const fn measure_text(&mut self, text: &str, longest: usize) {
        let mut rest = text.as_bytes();
        let mut sum = 2 * b'"' as u64;
        self.len += rest.len() + 2;
        if self.len > longest {
            self.is_unread = true;
            return;
        }
        while let [byte, others @ ..] = rest {
            // Tested here first, as a call for each byte would double the time.
            if matches!(*byte, ..32 | b'"' | b'\\')
                && let Some(escaped) = escape(*byte)
            {
                self.measure_json(escaped);
                self.len -= 1;
                self.needs_escapes = true;
            } else {
                sum += *byte as u64;
            }
            rest = others;
        }
        self.sum += sum;
    }

    /// `unread_needs_escapes` is what the manifest found when it read the long fragments.
    pub(super) const fn write<'a>(
        &self,
        mut out: &'a mut [u8],
        unread_needs_escapes: bool,
    ) -> &'a mut [u8] {
        out = put(out, self.lead.as_bytes());
        let mut rest = self.pieces;
        while let [piece, others @ ..] = rest {
            out = write_piece(
                out,
                piece,
                if self.is_unread { unread_needs_escapes } else { self.needs_escapes },
            );
            rest = others;
        }
        out
    }
}

const fn write_piece<'a>(mut out: &'a mut [u8], piece: &Piece, escapes: bool) -> &'a mut [u8] {
    match *piece {
        Piece::Json(json) => put(out, json.as_bytes()),
        Piece::Flag(flag) => put(out, flag_json(flag).as_bytes()),
        Piece::Text(text) => write_text(out, text, escapes),
        Piece::Sentence(id) => {
            let len = out.len() - write_text(out, id, escapes).len();
            let (written, rest) = out.split_at_mut(len);
            if let [_quote, name @ ..] = written {
                to_sentence(name);
            }
            rest
        }
        Piece::List(mut items) => {
            out = put(out, b"[");
            while let [item, others @ ..] = items {
                out = write_text(out, item, escapes);
                if !others.is_empty() {
                    out = put(out, b",");
                }
                items = others;
            }
            put(out, b"]")
        }
        Piece::Optional { value: Piece::List([]), .. } => out,
        Piece::Optional { value: Piece::Text(text), .. } if text.is_empty() => out,
        Piece::Optional { before, value, after } => {
            put(write_piece(put(out, before.as_bytes()), value, escapes), after.as_bytes())
        }
    }
}

const fn write_text<'a>(mut out: &'a mut [u8], text: &str, escapes: bool) -> &'a mut [u8] {
    out = put(out, b"\"");
    let mut unwritten = text.as_bytes();
    let mut rest = unwritten;
    while escapes && let [byte, others @ ..] = rest {
        if matches!(*byte, ..32 | b'"' | b'\\')
            && let Some(escaped) = escape(*byte)
        {
            out = put(out, unwritten.split_at(unwritten.len() - rest.len()).0);
            out = put(out, escaped.as_bytes());
            unwritten = others;
        }
        rest = others;
    }
    put(put(out, unwritten), b"\"")
}

const fn flag_json(flag: bool) -> &'static str {
    if flag { "true" } else { "false" }
}
