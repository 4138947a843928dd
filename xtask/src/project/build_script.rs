//! Refuses a build that would wait for ever on the cargo that is running us.

use std::env;
use std::path::{Path, PathBuf};

use cargo_metadata::{Metadata, Package};

use crate::io::failure::{Failure, Outcome};

/// Only a build script gets them all. `cargo run` and `cargo test` set `OUT_DIR` too, along with
/// whatever a script passes on, which is often `TARGET` or `HOST`.
const VARIABLES: [&str; 5] = ["OUT_DIR", "TARGET", "HOST", "NUM_JOBS", "CARGO_CFG_TARGET_ARCH"];

/// Fails in a build script, unless its package and the folder that its cargo has locked are both
/// known to be apart from this build.
pub fn refuse_inside(workspace: &Metadata, built: &[&Package]) -> Outcome {
    if !VARIABLES.iter().all(|name| env::var_os(name).is_some()) {
        return Ok(());
    }
    if is_apart(workspace, built) == Some(true) {
        return Ok(());
    }
    Err(Failure::unable(
        "`card` cannot run from a build script: it would wait for ever for the build that runs it",
        "run `cargo xtask card` as a step of its own, and `cargo xtask card --check` in CI; \
         the program itself has the card as `CARD`",
    ))
}

fn is_apart(workspace: &Metadata, built: &[&Package]) -> Option<bool> {
    let folder = |name| PathBuf::from(env::var_os(name)?).canonicalize().ok();
    let (out, own) = (folder("OUT_DIR")?, folder("CARGO_MANIFEST_DIR")?);
    let locked = out.ancestors().find(|folder| folder.join(".cargo-lock").exists())?;
    let holds_lock =
        |folder: &Path| folder.canonicalize().is_ok_and(|ours| locked.starts_with(ours));
    let is_own = |package: &&Package| {
        package.manifest_path.parent().and_then(|folder| folder.canonicalize().ok()).as_ref()
            == Some(&own)
    };
    let mut folders = workspace.build_directory.iter().chain([&workspace.target_directory]);
    Some(!folders.any(|folder| holds_lock(folder.as_std_path())) && !built.iter().any(is_own))
}
