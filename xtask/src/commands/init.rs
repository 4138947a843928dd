//! `card init`: adds `cargo xtask card` to a workspace.

use std::path::{Path, PathBuf};

use clap::Args;
use toml_edit::InlineTable;

use crate::io::failure::Outcome;
use crate::io::{files, terminal};
use crate::project::init::source::{self, TOOL};
use crate::project::init::toml_file::TomlFile;
use crate::project::workspace::metadata;

const ALIAS: &str = "run --package xtask --";
const MAIN: &str = "fn main() -> std::process::ExitCode {\n    a2a_card_xtask::main()\n}\n";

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
            return print_instructions(&dependency, has_alias);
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
            files::replace(&folder.join("Cargo.toml"), &xtask_manifest(&dependency))?;
        }
        manifest.save()?;
        config.save()?;
        terminal::status("Next", "run `cargo xtask card`");
        Ok(())
    }
}

fn xtask_manifest(dependency: &InlineTable) -> String {
    format!(
        "[package]\nname = \"xtask\"\nversion = \"0.0.0\"\nedition = \"2021\"\npublish = false\n\n\
         [dependencies]\n{TOOL} = {dependency}\n"
    )
}

fn print_instructions(dependency: &InlineTable, has_alias: bool) -> Outcome {
    let mut text = format!(
        "This workspace has an xtask, so nothing was changed. Add to its Cargo.toml:\n\n    \
         [dependencies]\n    {TOOL} = {dependency}\n\n\
         Add to its clap subcommands, and to the `match` that runs them:\n\n    \
         Card(a2a_card_xtask::CardCommand),\n\n    \
         Command::Card(card) => return card.run(),\n\n\
         If it does not use clap, call this when its first argument is `card`:\n\n    \
         a2a_card_xtask::main()\n\n\
         Both give a `std::process::ExitCode`.\n"
    );
    if !has_alias {
        text += &format!("\nAdd to .cargo/config.toml:\n\n    [alias]\n    xtask = \"{ALIAS}\"\n");
    }
    terminal::print(&text)
}
