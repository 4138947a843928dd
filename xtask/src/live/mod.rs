//! What the probe asks of a running agent.
//!
//! Each group may use those above it.

pub mod claims;
mod message;
mod operation;
pub mod verdict;

mod answer;

mod interface;

mod access;
pub mod addresses;
pub mod caching;
mod capabilities;
mod examples;

mod extended;

pub mod agent;
