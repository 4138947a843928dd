//! A package's own settings, and where its cards go.

use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use serde::Deserialize;

use crate::io::failure::{Failure, Outcome};

/// The crate that agents depend on, and the name of its table in `[package.metadata]`.
pub const CRATE: &str = "a2a-card";
const FILE: &str = "agent-card.json";
const EXTENDED_FILE: &str = "agent-card.extended.json";

/// `[package.metadata.a2a-card]`
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub out: Option<PathBuf>,
    pub compact: bool,
    pub features: Vec<String>,
}

impl Settings {
    pub fn of(package: &Package) -> Outcome<Self> {
        let Some(table) = package.metadata.get(CRATE) else { return Ok(Self::default()) };
        Self::deserialize(table).map_err(|error| {
            let message =
                format!("[package.metadata.{CRATE}] in {}: {error}", package.manifest_path);
            Failure::unable(
                message,
                "it takes `out = \"path\"`, `compact = true` and `features = [\"name\"]`",
            )
        })
    }

    /// `agent` is given where the package has several.
    pub fn path(&self, manifest: &Path, agent: Option<&str>, extended: bool) -> PathBuf {
        let relative = match &self.out {
            // `out` is often a folder that is published.
            _ if extended => Path::new(EXTENDED_FILE),
            Some(out) => out,
            None => Path::new(FILE),
        };
        let mut path = manifest.with_file_name(relative);
        if let (Some(agent), Some(file)) = (agent, path.file_name()) {
            path.set_file_name(format!("{agent}.{}", file.display()));
        }
        path
    }
}

/// Of an agent's card in a folder with others'.
pub fn file_name(agent: &str, extended: bool) -> String {
    format!("{agent}.{}", if extended { EXTENDED_FILE } else { FILE })
}

/// An example's card stays out of the package's own files, which are published.
pub fn example_path(
    manifest: &Path,
    example: &str,
    agent: Option<&str>,
    extended: bool,
) -> PathBuf {
    let agent = agent.map(|agent| format!(".{agent}")).unwrap_or_default();
    let file = file_name(&format!("{example}{agent}"), extended);
    manifest.with_file_name("examples").join(file)
}
