//! The flags that every run of cargo gets, and the environment that it runs in.

use std::path::PathBuf;
use std::process::Command;

use clap::{ArgAction, Args, ColorChoice};

#[derive(Args, Default)]
#[command(next_help_heading = "Cargo options")]
pub struct Cargo {
    /// Print only warnings and errors
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
    /// Have cargo print more; repeatable
    #[arg(short, long, action = ArgAction::Count)]
    verbose: u8,
    /// When to use colour
    #[arg(long, value_name = "WHEN")]
    pub color: Option<ColorChoice>,
    /// Override a value of cargo's configuration; repeatable
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    config: Vec<String>,
    /// Build in this folder
    #[arg(long, value_name = "DIRECTORY")]
    target_dir: Option<PathBuf>,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Stay off the network
    #[arg(long)]
    offline: bool,
    /// Both `--locked` and `--offline`
    #[arg(long)]
    frozen: bool,
}

impl Cargo {
    pub fn locked(quiet: bool) -> Self {
        Self { quiet, locked: true, ..Self::default() }
    }

    /// A subcommand that builds, and whose messages the user sees.
    pub fn build(&self, subcommand: &str) -> Command {
        let mut cargo = self.command(subcommand);
        cargo.args(self.quiet.then_some("--quiet"));
        cargo.args((0..self.verbose).map(|_| "--verbose"));
        cargo.args(self.color.map(|when| format!("--color={when}")));
        if let Some(folder) = &self.target_dir {
            cargo.arg("--target-dir").arg(folder);
        }
        cargo
    }

    /// `cargo metadata`, whose errors are quoted in ours.
    pub fn metadata(&self) -> Command {
        let mut cargo = self.command("metadata");
        cargo.args(["--format-version=1", "--color=never"]);
        // It has no flag for this.
        cargo.envs(self.target_dir.as_ref().map(|folder| ("CARGO_TARGET_DIR", folder)));
        cargo
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut cargo = program();
        cargo.arg(subcommand);
        cargo.args(self.config.iter().map(|value| format!("--config={value}")));
        let switches =
            [("--locked", self.locked), ("--offline", self.offline), ("--frozen", self.frozen)];
        cargo.args(switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));

        // `cargo run` describes the xtask in these. A build script that watches
        // one would run again whenever the user switches between the two commands.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_")
                || text.starts_with("CARGO_MANIFEST_")
                || text == "OUT_DIR"
            {
                cargo.env_remove(&name);
            }
        }
        cargo
    }
}

fn program() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// On Rust 1.88, `#[used]` does not keep an ELF linker from dropping a static that no code reads.
pub fn linker_drops_unread_records() -> bool {
    program()
        .arg("--version")
        .output()
        .is_ok_and(|output| output.stdout.starts_with(b"cargo 1.88."))
}
