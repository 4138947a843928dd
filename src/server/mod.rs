//! The agent that a card describes.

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

pub use builder::Server;
pub use call::Call;
pub use caller::{Caller, Credential};
pub use content::{File, Turn};
pub use error::BuildError;
pub use reply::Reply;
pub use service::Service;
