//! Compares cards and snapshots by meaning.

mod card;
mod changes;
mod interfaces;
mod registry;
mod security;

pub use card::cards;
pub use registry::snapshots;
