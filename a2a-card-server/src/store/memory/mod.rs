//! The default store: bounded, and indexed by owner.

mod store;
mod tables;

pub use store::Memory;
pub use tables::Capacity;
