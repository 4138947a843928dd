//! Runs the `cargo build` that the user would.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use cargo_metadata::{Message, Metadata, Package};
use clap::Args;

use crate::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Cargo options")]
pub struct BuildFlags {
    /// Features to turn on, separated by spaces or commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build with the release profile
    #[arg(short, long, conflicts_with = "profile")]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Build for this target
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
    /// Stay off the network
    #[arg(long)]
    offline: bool,
}

impl BuildFlags {
    fn features(&self) -> impl Iterator<Item = &str> {
        self.features
            .iter()
            .flat_map(|list| list.split([' ', ',']))
            .filter(|feature| !feature.is_empty())
    }

    /// Each package gets only the features that it has, so a mistyped one would pass unseen.
    pub fn check_features(&self, packages: &[&Package]) -> Outcome {
        match self
            .features()
            .find(|feature| !packages.iter().any(|package| has_feature(package, feature)))
        {
            None => Ok(()),
            Some(feature) => Err(Failure::unable(
                format!("no selected package has the feature `{feature}`"),
                "check its name in `[features]`, or select its package with `-p`",
            )),
        }
    }

    /// Builds `package` alone, so that no other package's features reach it.
    pub fn artifacts(&self, package: &Package, workspace: &Metadata) -> Outcome<Vec<PathBuf>> {
        let output = self.command(package, workspace).stderr(Stdio::inherit()).output().map_err(
            |error| {
                Failure::unable(
                    format!("cannot run cargo: {error}"),
                    "check that it is on the PATH",
                )
            },
        )?;
        if !output.status.success() {
            let help = "fix the errors above; no card was written";
            return Err(Failure::unable(format!("`{}` does not build", package.name), help));
        }
        let mut artifacts = Vec::new();
        // Parsing the message of every dependency would take longer than a fresh build does.
        for line in String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter(|line| line.contains(package.name.as_str()))
        {
            if let Ok(Message::CompilerArtifact(artifact)) = serde_json::from_str(line)
                && artifact.package_id == package.id
                && !artifact.target.is_custom_build()
            {
                // Debug information that is split off holds no records.
                let files = artifact.filenames.into_iter();
                let files =
                    files.filter(|file| !matches!(file.extension(), Some("pdb" | "dwp" | "dSYM")));
                artifacts.extend(files.map(PathBuf::from));
            }
        }
        Ok(artifacts)
    }

    fn command(&self, package: &Package, workspace: &Metadata) -> Command {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args([
            "build",
            "--message-format=json-render-diagnostics",
            "--package",
            &package.id.repr,
        ]);
        cargo.arg("--manifest-path").arg(workspace.workspace_root.join("Cargo.toml"));
        for feature in self.features().filter(|feature| has_feature(package, feature)) {
            cargo.args(["--features", feature]);
        }
        let switches = [
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
            ("--locked", self.locked),
            ("--offline", self.offline),
        ];
        cargo.args(switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));
        cargo.args(self.profile.iter().flat_map(|profile| ["--profile", profile]));
        cargo.args(self.target.iter().flat_map(|target| ["--target", target]));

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

/// `name`, `package/name` or `dependency/name`.
fn has_feature(package: &Package, feature: &str) -> bool {
    let Some((owner, _)) = feature.split_once('/') else {
        return package.features.contains_key(feature);
    };
    let mut dependencies = package.dependencies.iter();
    *package.name == owner
        || dependencies
            .any(|used| used.rename.as_ref().unwrap_or(&used.name) == owner.trim_end_matches('?'))
}
