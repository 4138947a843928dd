//! Runs the `cargo build` that the user would.

use std::num::NonZeroI32;
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, Message, Metadata, Package};
use clap::Args;

use super::cargo::{Cargo, linker_drops_unread_records};
use super::scan::Found;
use crate::io::failure::{Failure, Outcome};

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
    /// How many jobs cargo runs at once
    #[arg(short, long, value_name = "N", allow_negative_numbers = true, value_parser = jobs)]
    jobs: Option<String>,
    #[command(flatten)]
    pub cargo: Cargo,
}

fn jobs(text: &str) -> Result<String, &'static str> {
    let is_valid = text == "default" || text.parse::<NonZeroI32>().is_ok();
    is_valid.then(|| text.into()).ok_or("give a number other than 0, or `default`")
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

    /// Builds `package` alone, so that no other package's features reach it, and scans the result.
    pub fn records(&self, package: &Package, workspace: &Metadata) -> Outcome<Found> {
        let mut found = Found::default();
        let build = || artifacts(&mut self.command("build", package, workspace), package);
        let mut linked = Vec::new();
        for artifact in build()? {
            scan(&mut found, &artifact)?;
            if artifact.executable.is_some() {
                linked.push(format!("--bin={}", artifact.target.name));
            } else if !artifact.filenames.iter().any(|file| file.extension() == Some("rlib")) {
                linked.push("--lib".into());
            }
        }
        if !linked.is_empty() && linker_drops_unread_records() {
            for target in linked {
                let mut relink = self.command("rustc", package, workspace);
                relink.args([&target, "--", "-Clink-dead-code"]);
                for artifact in artifacts(&mut relink, package)? {
                    scan(&mut found, &artifact)?;
                }
            }
            // Cargo caches both, so this only puts the ordinary files back in their place.
            build()?;
        }
        Ok(found)
    }

    fn command(&self, subcommand: &str, package: &Package, workspace: &Metadata) -> Command {
        let mut cargo = self.cargo.build(subcommand);
        cargo.args(["--message-format=json-render-diagnostics", "--package", &package.id.repr]);
        cargo.arg("--manifest-path").arg(workspace.workspace_root.join("Cargo.toml"));
        for feature in self.features().filter(|feature| has_feature(package, feature)) {
            cargo.args(["--features", feature]);
        }
        let switches = [
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
        ];
        cargo.args(switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag));
        cargo.args(self.profile.iter().flat_map(|profile| ["--profile", profile]));
        cargo.args(self.target.iter().flat_map(|target| ["--target", target]));
        cargo.args(self.jobs.iter().map(|jobs| format!("--jobs={jobs}")));
        cargo
    }
}

/// Runs a build, and gives what it made of `package`.
fn artifacts(build: &mut Command, package: &Package) -> Outcome<Vec<Artifact>> {
    let output = build.stderr(Stdio::inherit()).output().map_err(|error| {
        Failure::unable(format!("cannot run cargo: {error}"), "check that it is on the PATH")
    })?;
    if !output.status.success() {
        let help = "fix the errors above; no card was written";
        return Err(Failure::unable(format!("`{}` does not build", package.name), help));
    }
    let mut artifacts = Vec::new();
    let messages = String::from_utf8_lossy(&output.stdout);
    // Parsing the message of every dependency would take longer than a fresh build does.
    for line in messages.lines().filter(|line| line.contains(package.name.as_str())) {
        if let Ok(Message::CompilerArtifact(artifact)) = serde_json::from_str(line)
            && artifact.package_id == package.id
            && !artifact.target.is_custom_build()
        {
            artifacts.push(artifact);
        }
    }
    Ok(artifacts)
}

fn scan(found: &mut Found, artifact: &Artifact) -> Outcome {
    // Debug information that is split off holds no records.
    (artifact.filenames.iter())
        .filter(|file| !matches!(file.extension(), Some("pdb" | "dwp" | "dSYM")))
        .try_for_each(|file| found.scan(file.as_std_path()))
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
