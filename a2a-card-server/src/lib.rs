//! The agent that a card describes: [`Server`] routes, guards and answers as the card says.
//!
//! Give each skill `dispatch`. Its handler then takes its input from the message and its context
//! from a [`Call`], and returns a value or a [`Reply`]. `docs/serving.md` is the manual.
#![warn(missing_docs)]

mod bounds;
mod build;
mod error;
mod http;
mod rejection;
mod security;
mod skills;
mod wire;

pub use build::Server;
pub use error::BuildError;
pub use http::service::Service;
pub use security::caller::{Caller, Credential};
pub use skills::call::Call;
pub use skills::content::{File, Turn};
#[doc(hidden)]
pub use skills::dispatch;
pub use skills::reply::Reply;
