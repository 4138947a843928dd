//! What a workspace lacks for `cargo xtask card`, and adding it.

use std::path::Path;

use cargo_metadata::Metadata;

use super::edits::Edits;
use super::membership::Membership;
use super::source::{self, TOOL};
use super::template::{self, ALIAS, MAIN};
use super::toml_file::TomlFile;
use crate::io::failure::Outcome;

const XTASK: &str = "xtask";

pub enum Plan<'a> {
    SetUp,
    /// The user has an xtask of their own, and these are the lines to add to it.
    Instructions(String),
    Add(Box<Additions<'a>>),
}

pub struct Additions<'a> {
    workspace: &'a Metadata,
    manifest: TomlFile,
    config: TomlFile,
    /// The new package's manifest, unless only the alias is missing.
    xtask: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn of(workspace: &'a Metadata) -> Outcome<Self> {
        let root = workspace.workspace_root.as_std_path();
        let manifest = TomlFile::read(&root.join("Cargo.toml"))?;
        // Cargo prefers the old name, where a project has it.
        let old_config = Some(root.join(".cargo/config")).filter(|path| path.is_file());
        let mut config =
            TomlFile::read(&old_config.unwrap_or_else(|| root.join(".cargo/config.toml")))?;
        let has_alias =
            config.document.get("alias").is_some_and(|aliases| aliases.get(XTASK).is_some());

        let folder = root.join(XTASK);
        let is_in_folder = |path: &Path| path.parent() == Some(&folder);
        let existing = (workspace.packages.iter()).find(|package| {
            package.name == XTASK || is_in_folder(package.manifest_path.as_std_path())
        });
        let is_set_up = existing.is_some_and(|xtask| {
            xtask.name == TOOL || xtask.dependencies.iter().any(|used| used.name == TOOL)
        });
        if is_set_up && has_alias {
            return Ok(Self::SetUp);
        }
        let home = existing
            .and_then(|xtask| xtask.manifest_path.as_std_path().parent())
            .unwrap_or(&folder);
        let dependency = source::tool_dependency(workspace, &manifest, home)?;
        if !is_set_up && (existing.is_some() || has_alias || folder.exists()) {
            return Ok(Self::Instructions(template::instructions(&dependency, has_alias)));
        }

        let alias = existing
            .map_or(ALIAS.into(), |xtask| format!("run --quiet --package {} --", xtask.name));
        config.set_alias(XTASK, &alias)?;
        let xtask = existing.is_none().then(|| template::manifest(&dependency));
        Ok(Self::Add(Box::new(Additions { workspace, manifest, config, xtask })))
    }
}

impl Additions<'_> {
    /// Leaves a workspace that cargo loads, or else everything as it was.
    pub fn write(self) -> Outcome {
        let folder = self.workspace.workspace_root.as_std_path().join(XTASK);
        let membership = Membership::survey(self.workspace, self.manifest);
        Edits::all_or_none(|edits| {
            if let Some(manifest) = &self.xtask {
                edits.write(&folder.join("src/main.rs"), MAIN)?;
                edits.write(&folder.join("Cargo.toml"), manifest)?;
            }
            self.config.save(edits)?;
            membership.settle(self.xtask.is_some().then_some(XTASK), edits)
        })
    }
}
