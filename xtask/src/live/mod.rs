//! What the probe asks of a running agent.

pub mod caching;
mod interface;
pub mod interfaces;
pub mod verdict;
