//! `Server`, and the checks that it can keep its card.

mod cards;
mod hooks;
mod server;

pub use server::Server;
