//! What `probe` and `send` ask of a running agent.
//!
//! Each group may use those above it.

pub mod claims;
pub mod message;
mod operation;
pub mod task;
pub mod verdict;

mod answer;

mod interface;

mod access;
pub mod addresses;
pub mod caching;
mod capabilities;
mod examples;
pub mod exchange;

mod extended;

pub mod agent;
