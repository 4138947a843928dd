//! Tasks, each with its owner and skill, in our store or the user's.

mod foreign;
mod memory;
mod page;
mod stamp;
mod tasks;

pub use foreign::Foreign;
pub use tasks::{Tasks, outward};
