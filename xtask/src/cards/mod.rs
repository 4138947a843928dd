//! From cards to a value. Nothing here reads, writes or prints.

pub mod convert;
pub mod diff;
pub mod duplicates;
pub mod import;
pub mod judge;
mod merged;
pub mod relocate;
#[cfg(feature = "full")]
pub mod search;
pub mod snapshot;
