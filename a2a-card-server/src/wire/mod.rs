//! Everything that names a type of the official SDK, `a2a-server-lf`.
//!
//! A request goes from `transport` through the SDK's binding to `operations`, which checks it and
//! only then calls the SDK's task machinery. `engine` runs a turn, over the stores in `store/`.

mod engine;
mod events;
mod messages;
mod numbers;
mod operations;
mod plugs;
mod readers;
mod send;
mod store;
mod transport;
mod turns;
mod updates;
mod visit;
mod watch;

pub use engine::Settings;
pub use transport::Transport;
pub use visit::Instead;
