//! The fields that the tool reads of cargo's JSON, whose format is stable.
//!
//! The crate cargo_metadata turns on features of serde_core and serde_json that an agent's build
//! lacks, so a first run would compile both twice.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

/// From `cargo metadata --no-deps`, so `packages` are the workspace's members.
#[derive(Deserialize)]
pub struct Metadata {
    pub packages: Vec<Package>,
    pub workspace_default_members: Vec<String>,
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Since cargo 1.91.
    pub build_directory: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub dependencies: Vec<Dependency>,
    pub targets: Vec<Target>,
    pub features: BTreeMap<String, Vec<String>>,
    pub metadata: serde_json::Value,
}

impl PartialEq for Package {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Deserialize)]
pub struct Dependency {
    pub name: String,
    pub rename: Option<String>,
    /// `dev` or `build`, unless it is an ordinary one.
    pub kind: Option<String>,
}

#[derive(Deserialize, PartialEq)]
pub struct Target {
    pub name: String,
    kind: Vec<String>,
}

impl Target {
    pub fn is_bin(&self) -> bool {
        self.kind == ["bin"]
    }

    pub fn is_example(&self) -> bool {
        self.kind == ["example"]
    }

    pub fn is_custom_build(&self) -> bool {
        self.kind == ["custom-build"]
    }

    pub fn is_library(&self) -> bool {
        self.kind.iter().any(|kind| kind.ends_with("lib") || kind == "proc-macro")
    }
}

#[derive(Deserialize)]
pub struct Artifact {
    reason: String,
    pub target: Target,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    pub fresh: bool,
}

impl Artifact {
    /// `None` for any other line that a build prints.
    pub fn parse(line: &str) -> Option<Self> {
        serde_json::from_str(line)
            .ok()
            .filter(|message: &Self| message.reason == "compiler-artifact")
    }
}
