//! Builds the running program again, with the feature `full`.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::{Metadata, Package};

use super::cargo::Cargo;
use super::{artifacts, workspace};
use crate::io::failure::{Failure, Outcome};
use crate::io::{invocation, terminal};

const FEATURE: &str = "full";
const OWN_BINARY: &str = "cargo-a2a-card";
/// Apart, so that no `cargo xtask` that runs meanwhile puts the lean program in its place.
const FOLDER: &str = "a2a-card-full";

/// The path of the full program, once it is up to date.
pub fn executable() -> Outcome<PathBuf> {
    let running = env::current_exe().unwrap_or_default();
    let binary = running.file_stem().unwrap_or_default().to_string_lossy();
    let manifest = manifest_of(&binary).ok_or_else(no_source)?;
    let workspace = workspace::load(&manifest).map_err(|cause| {
        let message = format!("cannot read the workspace of the xtask: {cause}");
        Failure::unable(message, "mend it, and run this again")
    })?;
    let package = owner(&workspace, &manifest, &binary).ok_or_else(no_source)?;
    if !package.features.contains_key(FEATURE) {
        return Err(no_feature());
    }

    let folder = workspace.target_directory.join(FOLDER);
    let is_first = !folder.exists();
    // The lock file covers every feature, and `cargo xtask` has just settled it.
    let mut build = Cargo::locked(!is_first).build("build");
    build.arg("--manifest-path").arg(&manifest).arg("--target-dir").arg(&folder);
    build.args(["--package", &package.id.repr, "--bin", &binary, "--features", FEATURE]);
    // Reuses the dependencies that both builds share. Windows would give both programs one file.
    if let Some(shared) = workspace.build_directory.as_ref().filter(|_| !cfg!(windows)) {
        build.env("CARGO_BUILD_BUILD_DIR", shared);
    }
    let built = run(&mut build, is_first).map_err(|error| {
        Failure::unable(format!("cannot run cargo: {error}"), "check that it is on the PATH")
    })?;
    built.ok_or_else(|| {
        let help = "fix the errors above; it needs a C compiler, and its crates, which \
                    `cargo fetch` downloads for use offline";
        Failure::unable("this command needs the full tool, which does not build", help)
    })
}

/// `cargo run` names the package that it runs. The tool's own binary knows its source without that.
fn manifest_of(binary: &str) -> Option<PathBuf> {
    let folder = match binary {
        _ if invocation::is_installed() => return None,
        OWN_BINARY => env!("CARGO_MANIFEST_DIR").into(),
        _ => PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?),
    };
    Some(folder.join("Cargo.toml")).filter(|manifest| manifest.is_file())
}

/// The variable may be left over from a `cargo run` of some other program.
fn owner<'a>(workspace: &'a Metadata, manifest: &Path, binary: &str) -> Option<&'a Package> {
    workspace.packages.iter().find(|package| {
        package.manifest_path == manifest
            && package.targets.iter().any(|target| target.is_bin() && target.name == binary)
    })
}

/// Says nothing while everything is fresh. Gives the program, if the build succeeds.
fn run(build: &mut Command, is_first: bool) -> io::Result<Option<PathBuf>> {
    let mut notice = Some("the full tool, which this command needs; later runs reuse it");
    let mut announce = || notice.take().inspect(|text| terminal::status("Building", text));
    if is_first {
        announce();
    }
    build.arg("--message-format=json-render-diagnostics");
    // Both streams belong to the command.
    let mut cargo = build.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let messages = BufReader::new(cargo.stdout.take().expect("it is piped"));
    let mut program = None;
    for line in messages.split(b'\n') {
        let Some(artifact) = artifacts::announced(&String::from_utf8_lossy(&line?)) else {
            continue;
        };
        if !artifact.fresh {
            announce();
        }
        program = artifact.executable.map(PathBuf::from).or(program);
    }
    let is_built = cargo.wait()?.success();
    Ok(program.filter(|_| is_built))
}

fn no_source() -> Failure {
    Failure::unable(
        "this command needs the full tool, and this build has no source to make it from",
        "run it as `cargo xtask card`, or install a2a-card-xtask with its default features",
    )
}

pub fn no_feature() -> Failure {
    Failure::unable(
        "this command needs the full tool, which the xtask has no feature for",
        "add `full = [\"a2a-card-xtask/full\"]` under `[features]` in the xtask's Cargo.toml",
    )
}
