//! What a rule reports.

use std::fmt;

use super::rule::{Level, Rule};
use crate::json::Place;
use crate::secret;

/// One mistake in a card, and its fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id, such as `missing-tags`.
    pub rule: &'static str,
    /// Whether this is an error or a warning.
    pub level: Level,
    /// The JSON Pointer of the value at fault, such as `/skills/0/tags`.
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// How to put it right.
    pub help: String,
    #[doc(hidden)]
    pub place: Place,
}

#[doc(hidden)]
impl Finding {
    #[inline]
    pub fn new(rule: &Rule, message: &str, help: &str) -> Self {
        Self {
            rule: rule.id,
            level: rule.level,
            pointer: String::new(),
            message: message.to_owned(),
            help: help.to_owned(),
            place: Place::default(),
        }
    }

    #[inline]
    pub fn at(self, pointer: &str, place: Place) -> Self {
        Self { pointer: pointer.to_owned(), place, ..self }
    }

    #[inline]
    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }
}

impl fmt::Display for Finding {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} [{}]\nhelp: {}", self.message, self.rule, self.help)
    }
}

#[cfg(feature = "parse")]
#[doc(hidden)]
impl From<crate::json::SyntaxError> for Finding {
    #[inline]
    fn from(error: crate::json::SyntaxError) -> Self {
        use super::catalog::{CARD_TOO_LARGE, INVALID_JSON};
        let rule = if error.is_too_large { &CARD_TOO_LARGE } else { &INVALID_JSON };
        Self::new(rule, &error.message, error.help).at("", error.place)
    }
}

impl std::error::Error for Finding {}

/// A card's text in backticks, safe to print: short, inert and without secrets.
#[inline]
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    // Masked before it is cut, so that a cut cannot hide what marks a secret.
    let scanned: String = text.chars().take(LONGEST * 20).collect();
    let mut quoted = String::from('`');
    for (index, letter) in secret::mask(&scanned, &[]).chars().enumerate() {
        match letter {
            _ if index == LONGEST => return quoted + "…`",
            _ if steers_terminal(letter) => quoted.extend(letter.escape_default()),
            _ => quoted.push(letter),
        }
    }
    quoted + "`"
}

/// Control characters, line separators and the marks that reorder text.
#[inline]
pub fn steers_terminal(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
