//! An error message built in const evaluation, where there is no `format!`.

use super::bytes::{put, text};
use crate::rules::catalog::Rule;

/// Past this, further mistakes are left for the next build.
const ROOM_FOR_MISTAKES: usize = 2048;
const LONGEST_QUOTE: usize = 100;

pub(super) struct Message {
    bytes: [u8; 2 * ROOM_FOR_MISTAKES],
    len: usize,
}

impl Message {
    pub(super) const fn new() -> Self {
        Self { bytes: [0; 2 * ROOM_FOR_MISTAKES], len: 0 }
    }

    /// Starts a line for one more mistake, if there is room.
    pub(super) const fn next_mistake(&mut self) -> bool {
        let has_room = self.len < ROOM_FOR_MISTAKES;
        if has_room && self.len > 0 {
            self.push("\n");
        }
        has_room
    }

    pub(super) const fn push(&mut self, text: &str) -> &mut Self {
        if self.len + text.len() <= self.bytes.len() {
            put(self.bytes.split_at_mut(self.len).1, text.as_bytes());
            self.len += text.len();
        }
        self
    }

    /// The user's text in backticks, cut short and with control characters replaced.
    pub(super) const fn quoted(&mut self, text: &str) -> &mut Self {
        let mut end = if text.len() < LONGEST_QUOTE { text.len() } else { LONGEST_QUOTE };
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        let mut index = self.push("`").len;
        self.push(text.split_at(end).0);
        while index < self.len {
            match self.bytes.split_at_mut(index).1 {
                [control @ (..32 | 127), ..] => *control = b'?',
                [lead @ 0xc2, control @ 0x80..0xa0, ..] => (*lead, *control) = (b'?', b'?'),
                _ => {}
            }
            index += 1;
        }
        self.push(if end < text.len() { "…`" } else { "`" })
    }

    pub(super) const fn number(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push(text(&[b'0' + (number % 10) as u8]))
    }

    /// Fails compilation as a `Finding` displays itself, unless no mistake was named.
    #[track_caller]
    pub(super) const fn raise(&mut self, rule: &Rule, help: &str) {
        if self.len > 0 {
            self.push(" [").push(rule.id).push("]\nhelp: ").push(help);
            panic!("{}", text(self.bytes.split_at(self.len).0));
        }
    }
}
