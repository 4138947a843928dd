//! Runs the `cargo build` that the user would.

use std::num::NonZeroI32;
use std::process::{Command, Stdio};

use cargo_metadata::{Artifact, Package};
use clap::Args;

use super::artifacts::{self, Libraries};
use super::cargo::{Cargo, linker_drops_unread_records};
use super::job::Job;
use super::scan::Found;
use crate::io::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Cargo options")]
pub struct BuildFlags {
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
    /// Builds the package alone, so that no other package's features reach it, and scans the result.
    pub fn records(&self, job: &Job, libraries: &mut Libraries) -> Outcome<Found> {
        let mut found = Found::default();
        let build = || run(&mut self.command("build", job), job);
        let mut linked = Vec::new();
        for (package, artifact) in build()? {
            if package.id != job.package.id {
                libraries.scan(package, &artifact)?;
                continue;
            }
            artifacts::scan(&mut found, package, &artifact)?;
            if artifact.executable.is_some() {
                linked.push(format!("--bin={}", artifact.target.name));
            } else if !artifact.filenames.iter().any(|file| file.extension() == Some("rlib")) {
                linked.push("--lib".into());
            }
        }
        if !linked.is_empty() && linker_drops_unread_records() {
            for target in linked {
                let mut relink = self.command("rustc", job);
                relink.args([&target, "--", "-Clink-dead-code"]);
                for (package, artifact) in run(&mut relink, job)? {
                    if package.id == job.package.id {
                        artifacts::scan(&mut found, package, &artifact)?;
                    }
                }
            }
            // Cargo caches both, so this only puts the ordinary files back in their place.
            build()?;
        }
        Ok(found)
    }

    fn command(&self, subcommand: &str, job: &Job) -> Command {
        let mut cargo = self.cargo.build(subcommand);
        cargo.args(["--message-format=json-render-diagnostics", "--package", &job.package.id.repr]);
        // Resolver 1 gives the features to this manifest's package, whichever one is built.
        cargo.arg("--manifest-path").arg(&job.package.manifest_path);
        cargo.args(&job.features);
        cargo.args(self.release.then_some("--release"));
        cargo.args(self.profile.iter().flat_map(|profile| ["--profile", profile]));
        cargo.args(self.target.iter().flat_map(|target| ["--target", target]));
        cargo.args(self.jobs.iter().map(|jobs| format!("--jobs={jobs}")));
        cargo
    }
}

/// Runs a build, and gives what it made of the package and its libraries.
fn run<'a>(build: &mut Command, job: &Job<'a>) -> Outcome<Vec<(&'a Package, Artifact)>> {
    let output = build.stderr(Stdio::inherit()).output().map_err(|error| {
        Failure::unable(format!("cannot run cargo: {error}"), "check that it is on the PATH")
    })?;
    if !output.status.success() {
        let help = "fix the errors above; no card was written";
        return Err(Failure::unable(format!("`{}` does not build", job.package.name), help));
    }
    let packages = [&[job.package], job.libraries.as_slice()].concat();
    Ok(artifacts::of(&String::from_utf8_lossy(&output.stdout), &packages))
}
