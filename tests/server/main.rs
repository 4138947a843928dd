//! `dispatch` and `Server`, called as a client calls them.

mod agent;
mod building;
mod choosing;
mod claims;
mod client;
mod faults;
mod limits;
mod protocol;
mod push;
mod retries;
mod security;
mod shutdown;
mod signatures;
mod stores;
mod streams;
mod v0_3;
