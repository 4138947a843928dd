//! From an admitted message to a handler that may run.

pub mod call;
mod choose;
pub mod content;
#[doc(hidden)]
pub mod dispatch;
mod job;
pub mod modes;
mod offer;
pub mod reply;

pub use choose::{Route, Skills};
pub use job::Job;
pub use offer::{Offer, Refusal};
