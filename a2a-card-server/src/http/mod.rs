//! From an HTTP request to an operation, and back.

pub mod gate;
pub mod paths;
pub mod response;
mod serve;
pub mod service;
pub mod v0_3;
