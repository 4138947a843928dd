//! Finds the outline of items in tokens.
//!
//! Nothing here parses an expression or a function's body, so code that is
//! half typed, or newer than this crate, passes through as it is.

mod attribute;
mod header;
mod outline;

pub use attribute::{Attribute, Meta, SkillUse};
pub use header::{Owner, SelfType};
pub use outline::{Block, Item, Kind, const_name};
