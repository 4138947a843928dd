//! A JSON tree that remembers where each value was written.
//!
//! The rules read this tree, whether it came from a file, a model or an attribute.
//! Unlike `serde_json::Value` it keeps key order and repeated keys.

#[cfg(feature = "parse")]
mod edit;
mod node;
#[cfg(feature = "parse")]
mod parse;
mod pointer;
mod write;

pub use node::{Member, Node, Place, Value};
#[cfg(feature = "parse")]
pub use parse::{MAX_DEPTH, SyntaxError, parse};
pub use pointer::{child_pointer, push_pointer};
pub use write::{escape, write_text};
