//! From a cargo package to its records, and `init`'s edits.

pub mod agent;
pub mod cargo;
pub mod init;
pub mod scan;
pub mod unlisted;
pub mod workspace;
