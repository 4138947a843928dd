//! `card init`: adds `cargo xtask card` to a workspace.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::io::failure::Outcome;
use crate::io::{files, terminal};
use crate::project::init::source::{self, TOOL};
use crate::project::init::template::{self, ALIAS, MAIN};
use crate::project::init::toml_file::TomlFile;
use crate::project::workspace::metadata;

/// Add `cargo xtask card` to this package or workspace
#[derive(Args)]
pub struct Init {
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

impl Init {
    pub fn run(self) -> Outcome {
        let workspace = metadata(self.manifest_path.as_deref())?;
        let root = workspace.workspace_root.as_std_path();
        let mut manifest = TomlFile::read(&root.join("Cargo.toml"))?;
        // Cargo prefers the old name, where a project has it.
        let old_config = Some(root.join(".cargo/config")).filter(|path| path.is_file());
        let mut config =
            TomlFile::read(&old_config.unwrap_or_else(|| root.join(".cargo/config.toml")))?;
        let has_alias =
            config.document.get("alias").is_some_and(|aliases| aliases.get("xtask").is_some());

        let folder = root.join("xtask");
        let is_in_folder = |path: &Path| path.parent() == Some(&folder);
        let existing = (workspace.packages.iter()).find(|package| {
            *package.name == "xtask" || is_in_folder(package.manifest_path.as_std_path())
        });
        let is_set_up = existing.is_some_and(|xtask| {
            *xtask.name == TOOL || xtask.dependencies.iter().any(|used| used.name == TOOL)
        });
        if is_set_up && has_alias {
            terminal::status("Fresh", "`cargo xtask card` is set up already");
            return Ok(());
        }
        let home = existing
            .and_then(|xtask| xtask.manifest_path.as_std_path().parent())
            .unwrap_or(&folder);
        let dependency = source::tool_dependency(&workspace, &manifest, home)?;
        if !is_set_up && (existing.is_some() || has_alias || folder.exists()) {
            return terminal::print(&template::instructions(&dependency, has_alias));
        }

        // Both edits are prepared before anything is written.
        if !has_alias {
            config.set_alias(
                "xtask",
                &existing.map_or(ALIAS.into(), |xtask| format!("run --package {} --", xtask.name)),
            )?;
        }
        if existing.is_none() {
            manifest.add_member("xtask")?;
            files::replace(&folder.join("src/main.rs"), MAIN)?;
            files::replace(&folder.join("Cargo.toml"), &template::manifest(&dependency))?;
        }
        manifest.save()?;
        config.save()?;
        terminal::status("Next", "run `cargo xtask card`");
        Ok(())
    }
}
