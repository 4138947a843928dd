//! A workspace's packages, as cargo loads them.

use std::path::Path;

use cargo_metadata::{Metadata, MetadataCommand};

use crate::io::failure::{Failure, Outcome};

/// The workspace's own packages. Dependencies are not resolved, so this needs no network.
pub fn metadata(manifest_path: Option<&Path>) -> Outcome<Metadata> {
    load(manifest_path).map_err(|cause| {
        let help = "run this inside a Cargo workspace, or pass `--manifest-path`";
        Failure::unable(format!("cannot read the workspace: {cause}"), help)
    })
}

/// As [`metadata`], with cargo's own words on one line for an error.
pub fn load(manifest_path: Option<&Path>) -> Result<Metadata, String> {
    let mut command = MetadataCommand::new();
    if let Some(path) = manifest_path {
        command.manifest_path(path);
    }
    command.no_deps().exec().map_err(|error| {
        let cause = match &error {
            cargo_metadata::Error::CargoMetadata { stderr } => stderr.trim_start_matches("error: "),
            other => &other.to_string(),
        };
        cause.split_whitespace().collect::<Vec<_>>().join(" ")
    })
}
