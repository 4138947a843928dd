//! Joins a card in const evaluation. Only the macros' output calls this.
//!
//! Const evaluation is an interpreter, thousands of times slower than compiled
//! code. So literal text arrives escaped, measured and hashed, and is only copied.

mod bytes;
mod checks;
pub(crate) mod compiled;
mod fragment;
mod manifest;
mod message;
mod sentence;
mod values;

pub use crate::rules::essential::Check;
pub use bytes::text;
pub use fragment::{Fragment, Piece};
pub use manifest::{Manifest, Section, Tally};
pub use sentence::sentence;
pub use values::{check_list, check_text};
