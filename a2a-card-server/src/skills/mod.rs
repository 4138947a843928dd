//! From an admitted message to a handler that may run.

mod choose;
mod job;
mod offer;

pub use choose::{Route, Skills};
pub use job::Job;
pub use offer::{Offer, Refusal};
