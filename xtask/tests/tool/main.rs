//! Runs the real tool on files, crates and loopback servers that each test sets up.

mod adoption;
mod cargo_flags;
mod convert;
mod diff;
mod emit;
mod fetch;
mod fields;
mod files;
mod headers;
mod import;
mod init;
mod input;
mod keygen;
mod layers;
mod lean;
mod probe;
mod readme;
mod records;
mod rules;
mod signature;
mod snapshot;
mod support;
mod targets;
mod unicode;
mod validate;
mod workspaces;
