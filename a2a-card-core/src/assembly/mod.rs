//! Joins a card in const evaluation. Only the macros' output calls this.
//!
//! Const evaluation is an interpreter, thousands of times slower than compiled
//! code. So literal text arrives escaped, measured and hashed, and is only copied.
//! Const text must be read byte by byte, so a long one waits until a manifest has room for it.

mod bytes;
mod checks;
pub(crate) mod compiled;
mod fragment;
mod manifest;
mod message;
mod sentence;
mod tally;
mod values;

pub use crate::constant::Typed;
pub use crate::rules::essential::Check;
pub use bytes::text;
pub use fragment::Piece;
pub use manifest::{Draft, Manifest, Section};
pub use sentence::{default_name, sentence, sentence_len};
pub use tally::Tally;
pub use values::{check_list, check_text};

/// An alias, as rustc would print the path of a re-export.
pub type Wanted = crate::constant::Wanted;
