//! PostgreSQL. Every statement is a transaction of its own, so a replica that freezes holds no lock.

mod address;
mod connection;
mod pool;
mod schema;
mod tls;
mod values;

pub use pool::Postgres;
