//! Compares cards and snapshots by meaning.

mod access;
mod authentication;
mod card;
mod changes;
mod exposure;
mod interfaces;
mod modes;
#[cfg(feature = "full")]
pub mod moves;
mod normal;
mod registry;
mod renames;
mod requirements;
mod schemes;
mod skills;
mod values;

pub use card::{cards, public_cards};
pub use changes::Changes;
pub use registry::snapshots;
