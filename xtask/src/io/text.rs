//! Wording for a terminal.

use a2a_card_core::rules::finding::steers_terminal;
use a2a_card_core::secret;

/// `text` on one line, with control characters spelt out and secrets masked.
pub fn inert(text: &str) -> String {
    let mut inert = String::with_capacity(text.len());
    for letter in secret::mask(text, &[]).chars() {
        if steers_terminal(letter) {
            inert.extend(letter.escape_default());
        } else {
            inert.push(letter);
        }
    }
    inert
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
