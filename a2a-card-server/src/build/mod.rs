//! `Server`, and the checks that it can keep its card.

mod cards;
mod server;

pub use server::Server;
