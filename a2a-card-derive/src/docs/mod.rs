//! Turns a doc comment into a description.

mod definitions;
mod links;
mod paths;
mod summary;
#[cfg(test)]
mod tests;

pub use summary::{Summary, summary};
