//! `card init`: adds `cargo xtask card` to a workspace.

use std::path::PathBuf;

use clap::Args;

use crate::io::failure::Outcome;
use crate::io::terminal;
use crate::project::cargo::Cargo;
use crate::project::init::plan::Plan;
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
        let workspace = metadata(self.manifest_path.as_deref(), &Cargo::default())?;
        match Plan::of(&workspace)? {
            Plan::SetUp => terminal::status("Fresh", "`cargo xtask card` is set up already"),
            Plan::Instructions(text) => terminal::print(&text)?,
            Plan::Add(additions) => {
                additions.write()?;
                terminal::status("Next", "run `cargo xtask card`");
            }
        }
        Ok(())
    }
}
