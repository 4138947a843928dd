//! SQLite: one connection writes, and a few read beside it.

mod commits;
mod file;
mod pool;

pub use pool::Sqlite;
