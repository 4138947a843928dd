//! Reads the records in what a build made.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::PathBuf;

use super::metadata::{Artifact, Package};
use super::scan::Found;
use crate::io::failure::Outcome;

/// The artifacts of `packages` among cargo's messages, without build scripts.
pub fn of<'a>(messages: &str, packages: &[&'a Package]) -> Vec<(&'a Package, Artifact)> {
    let by_id: HashMap<_, _> = packages.iter().map(|&package| (&*package.id, package)).collect();
    let artifact = |line: &str| {
        // Parsing the message of every dependency would take longer than a fresh build does.
        let (id, _) = line.split_once(r#""package_id":""#)?.1.split_once('"')?;
        let package = *by_id.get(id)?;
        let artifact = Artifact::parse(line)?;
        (!artifact.target.is_custom_build()).then_some((package, artifact))
    };
    messages.lines().filter_map(artifact).collect()
}

/// Adds the records that `package` itself left: a binary also holds those of its libraries.
pub fn scan(found: &mut Found, package: &Package, artifact: &Artifact) -> Outcome {
    // Neither debug information that is split off nor a library's metadata has records of its own.
    let is_aside =
        |extension: &OsStr| ["pdb", "dwp", "dSYM", "rmeta"].map(OsStr::new).contains(&extension);
    (artifact.filenames.iter())
        .filter(|file| !file.extension().is_some_and(is_aside))
        .try_for_each(|file| found.scan(file))?;
    found.cards.retain(|card| card.package == package.name);
    found.notes.retain(|note| note.package == package.name);
    Ok(())
}

/// What the workspace's libraries hold. A linker may drop their notes, so their own files are read.
#[derive(Default)]
pub struct Libraries {
    pub by_name: BTreeMap<String, Found>,
    scanned: HashSet<Vec<PathBuf>>,
}

impl Libraries {
    /// Reads each file once, however many packages link it.
    pub fn scan(&mut self, package: &Package, artifact: &Artifact) -> Outcome {
        if !self.scanned.insert(artifact.filenames.clone()) {
            return Ok(());
        }
        scan(self.by_name.entry(package.name.clone()).or_default(), package, artifact)
    }
}
