//! Reads an attribute's arguments into the JSON tree that the rules judge.
//!
//! Reading never stops at a mistake. A value that cannot be read becomes a
//! placeholder that no rule looks at, so each mistake is reported once.

mod computed;
mod entries;
pub mod grammar;
pub mod key;
mod objects;
mod params;
mod reader;
mod settings;
mod strays;
#[cfg(test)]
mod tests;
mod texts;

pub use reader::{Expression, Reader, Type};
pub use settings::Shared;
