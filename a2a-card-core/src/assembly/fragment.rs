//! A stretch of JSON, part literal and part const values.

use super::bytes::put;
use crate::digest::checksum;
use crate::json::escape;

#[derive(Clone, Copy)]
pub enum Piece {
    /// JSON that the macro wrote and summed.
    Json(&'static str),
    Flag(bool),
    Text(&'static str),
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
    needs_escapes: bool,
}

impl Fragment {
    /// `sum` covers `lead` and every [`Piece::Json`] that follows.
    pub const fn new(lead: &'static str, sum: u64) -> Self {
        Self { lead, pieces: &[], len: lead.len(), sum, needs_escapes: false }
    }

    pub const fn then(mut self, pieces: &'static [Piece]) -> Self {
        self.pieces = pieces;
        let mut rest = pieces;
        while let [piece, others @ ..] = rest {
            self.measure(piece);
            rest = others;
        }
        self
    }

    const fn measure(&mut self, piece: &Piece) {
        match *piece {
            Piece::Json(json) => self.len += json.len(),
            Piece::Flag(flag) => self.measure_json(flag_json(flag)),
            Piece::Text(text) => self.measure_text(text),
            Piece::List(mut items) => {
                self.measure_json("[]");
                while let [item, others @ ..] = items {
                    self.measure_text(item);
                    if !others.is_empty() {
                        self.measure_json(",");
                    }
                    items = others;
                }
            }
            Piece::Optional { value: Piece::List([]), .. } => {}
            Piece::Optional { value: Piece::Text(text), .. } if text.is_empty() => {}
            Piece::Optional { before, value, after } => {
                self.measure_json(before);
                self.measure(value);
                self.measure_json(after);
            }
        }
    }

    const fn measure_json(&mut self, json: &str) {
        self.len += json.len();
        self.sum += checksum(json.as_bytes());
    }

    const fn measure_text(&mut self, text: &str) {
        let mut rest = text.as_bytes();
        let mut sum = 2 * b'"' as u64;
        self.len += rest.len() + 2;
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

    pub(crate) const fn write<'a>(&self, mut out: &'a mut [u8]) -> &'a mut [u8] {
        out = put(out, self.lead.as_bytes());
        let mut rest = self.pieces;
        while let [piece, others @ ..] = rest {
            out = self.write_piece(out, piece);
            rest = others;
        }
        out
    }

    const fn write_piece<'a>(&self, mut out: &'a mut [u8], piece: &Piece) -> &'a mut [u8] {
        match *piece {
            Piece::Json(json) => put(out, json.as_bytes()),
            Piece::Flag(flag) => put(out, flag_json(flag).as_bytes()),
            Piece::Text(text) => self.write_text(out, text),
            Piece::List(mut items) => {
                out = put(out, b"[");
                while let [item, others @ ..] = items {
                    out = self.write_text(out, item);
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
                put(self.write_piece(put(out, before.as_bytes()), value), after.as_bytes())
            }
        }
    }

    const fn write_text<'a>(&self, mut out: &'a mut [u8], text: &str) -> &'a mut [u8] {
        out = put(out, b"\"");
        if !self.needs_escapes {
            return put(put(out, text.as_bytes()), b"\"");
        }
        let mut rest = text.as_bytes();
        while let [byte, others @ ..] = rest {
            out = match escape(*byte) {
                Some(escaped) => put(out, escaped.as_bytes()),
                None => put(out, &[*byte]),
            };
            rest = others;
        }
        put(out, b"\"")
    }
}

const fn flag_json(flag: bool) -> &'static str {
    if flag { "true" } else { "false" }
}
