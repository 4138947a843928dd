//! Why a key or a signature was refused.

use std::fmt;

use crate::rules::finding::quoted;

/// Why a key could not be read, or a card signed or verified. Never holds key material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureError {
    /// The key is unreadable or of an unsupported kind.
    Key(String),
    /// The card has no canonical form, or spells a field in a way that no signature covers, such as
    /// `Skills`.
    Card(String),
    /// The value at this JSON Pointer is one that clients of another version of A2A act on, such as
    /// the `url` of 0.3. No signature covers it, and it does not merely repeat the signed fields.
    Uncovered(String),
    /// The card has no signatures.
    Unsigned,
    /// No signature verifies. Holds the reason for each.
    Invalid(Vec<String>),
    /// Signing would leave the card with more signatures than this, the most that are verified.
    TooManySignatures(usize),
}

impl SignatureError {
    pub(super) fn key(problem: &str) -> Self {
        Self::Key(problem.to_owned())
    }

    pub(super) fn card(error: serde_json::Error) -> Self {
        Self::Card(error.to_string())
    }
}

impl fmt::Display for SignatureError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(problem) => formatter.write_str(problem),
            Self::Card(problem) => write!(formatter, "the card has no canonical form: {problem}"),
            Self::Uncovered(pointer) => write!(
                formatter,
                "no signature covers {}, which clients of another version of A2A would act on, and \
                 which says something that the fields of 1.0 do not",
                quoted(pointer)
            ),
            Self::Unsigned => formatter.write_str("the card is not signed"),
            Self::Invalid(reasons) => {
                write!(formatter, "no signature verifies: {}", reasons.join("; "))
            }
            Self::TooManySignatures(most) => write!(
                formatter,
                "the card would have over {most} signatures, and then none would be verified"
            ),
        }
    }
}

impl std::error::Error for SignatureError {}
