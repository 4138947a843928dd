//! `dispatch`: the closure by which the server calls a handler.

mod emit;
mod parameter;
mod signature;

pub use emit::{Callee, glue};
