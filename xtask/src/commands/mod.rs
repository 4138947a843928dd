//! A file for each command: its flags, then read, compute, write. No command uses another.

mod flags;
mod keys;

pub mod convert;
pub mod diff;
pub mod emit;
pub mod explain;
pub mod extract;
pub mod import;
pub mod init;
pub mod keygen;
pub mod probe;
pub mod sign;
pub mod snapshot;
pub mod validate;
pub mod verify;

use std::process::ExitCode;

use crate::io::failure::Outcome;
pub use crate::io::invocation::{INSTALLED_NAME, is_installed};
use crate::io::terminal;

pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome.map_or_else(|failure| terminal::failure(failure).into(), |()| ExitCode::SUCCESS)
}
