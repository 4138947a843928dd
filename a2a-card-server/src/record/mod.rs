//! A task as it is stored, and the events that change it. Nothing here waits or reads a store.

mod event;
mod task;
#[cfg(test)]
mod tests;
mod view;

pub use event::{End, Event, MessageKey, Piece};
pub use task::{Answer, Origin, Record, Status};
pub use view::Pieces;
