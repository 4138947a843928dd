//! The agent that a card describes: [`Server`] routes, guards and answers as the card says.
//!
//! Give each skill `dispatch`. Its handler then takes its input from the message and its context
//! from a [`Call`], and returns a value or a [`Reply`]. `docs/serving.md` is the manual.
#![warn(missing_docs)]

mod bounds;
mod builder;
mod call;
mod caller;
mod cards;
mod content;
#[doc(hidden)]
pub mod dispatch;
mod error;
mod gate;
mod modes;
mod paths;
mod rejection;
mod reply;
mod response;
mod sdk;
mod security;
mod service;
mod skills;
mod v0_3;

pub use builder::Server;
pub use call::Call;
pub use caller::{Caller, Credential};
pub use content::{File, Turn};
pub use error::BuildError;
pub use reply::Reply;
pub use service::Service;
