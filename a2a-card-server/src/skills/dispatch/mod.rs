//! What the code that `dispatch` writes calls. No part of the API.

mod answer;
mod decode;
mod handler;

pub use answer::{Plain, Returned};
pub use handler::{Handler, threaded};
pub(crate) use handler::{Invocation, States, Unfit};
