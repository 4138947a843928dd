//! Documents in; files, findings and status lines out.
//!
//! Each group may use those above it.

pub mod failure;
pub mod invocation;
pub mod paths;
pub mod text;

pub mod bytes;

pub mod document;
#[cfg(feature = "full")]
pub mod http;
pub mod layout;

mod excerpt;
#[cfg(feature = "full")]
mod remote;

mod diagnostic;

pub mod terminal;

pub mod files;
pub mod report;

pub mod input;
