//! From an admitted message to a handler that may run.

pub mod call;
mod choose;
pub mod content;
#[doc(hidden)]
pub mod dispatch;
mod job;
mod modes;
mod offer;
pub mod reply;
mod threads;

pub use call::Said;
pub use choose::{Route, Skills};
pub use content::{Content, hint};
pub use job::Job;
pub use offer::{Offer, Shared};
pub use reply::Ending;
