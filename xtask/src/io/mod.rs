//! Documents in; files, findings and status lines out.
//!
//! Each group may use those above it.

pub mod failure;
pub mod invocation;
#[cfg(feature = "full")]
pub mod no_reply;
pub mod paths;
#[cfg(feature = "full")]
mod proxy;
mod secrets;
#[cfg(feature = "full")]
mod tls;

pub mod bytes;
pub mod headers;
pub mod text;

#[cfg(feature = "full")]
mod body;

pub mod document;
#[cfg(feature = "full")]
pub mod http;
pub mod layout;

mod excerpt;
#[cfg(feature = "full")]
pub mod remote;

mod diagnostic;

pub mod terminal;

#[cfg(feature = "full")]
pub mod embeddings;
pub mod files;
pub mod folder;
pub mod report;

pub mod input;
pub mod placed;
