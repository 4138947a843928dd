//! A workspace's packages, as cargo loads them.

use std::path::Path;

use cargo_metadata::{Metadata, MetadataCommand};

use super::cargo::Cargo;
use crate::io::failure::{Failure, Outcome};

/// The workspace's own packages. Dependencies are not resolved, so this needs no network.
pub fn metadata(manifest_path: Option<&Path>, cargo: &Cargo) -> Outcome<Metadata> {
    read(manifest_path, cargo).map_err(|cause| {
        let help = if cause.contains("--config") {
            "give `--config` a TOML file, or `KEY=VALUE` with any text in quotes"
        } else {
            "run this inside a Cargo workspace, or pass `--manifest-path`"
        };
        Failure::unable(format!("cannot read the workspace: {cause}"), help)
    })
}

/// The workspace of this manifest, or cargo's own words on one line.
pub fn load(manifest_path: &Path) -> Result<Metadata, String> {
    read(Some(manifest_path), &Cargo::default())
}

fn read(manifest_path: Option<&Path>, cargo: &Cargo) -> Result<Metadata, String> {
    let mut command = cargo.metadata();
    if let Some(path) = manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    let output = command.arg("--no-deps").output();
    let output = output.map_err(|error| format!("cannot run cargo: {error}"))?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        let words = cause.trim_start_matches("error: ").split_whitespace();
        return Err(words.collect::<Vec<_>>().join(" "));
    }
    // A wrapper around cargo may print lines of its own.
    let text = String::from_utf8_lossy(&output.stdout);
    let json = text.lines().find(|line| line.starts_with('{')).unwrap_or_default();
    MetadataCommand::parse(json).map_err(|error| format!("cargo's answer is unreadable: {error}"))
}
