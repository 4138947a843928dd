//! Reads the records in what a build made.

use std::collections::{BTreeMap, HashMap, HashSet};

use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::{Artifact, Message, Package};

use super::scan::Found;
use crate::io::failure::Outcome;

/// The artifacts of `packages` among cargo's messages, without build scripts.
pub fn of<'a>(messages: &str, packages: &[&'a Package]) -> Vec<(&'a Package, Artifact)> {
    let by_id = HashMap::<_, _>::from_iter(packages.iter().map(|&it| (it.id.repr.as_str(), it)));
    let artifact = |line: &str| {
        // Parsing the message of every dependency would take longer than a fresh build does.
        let (id, _) = line.split_once(r#""package_id":""#)?.1.split_once('"')?;
        let package = *by_id.get(id)?;
        let artifact = announced(line)?;
        (!artifact.target.is_custom_build()).then_some((package, artifact))
    };
    messages.lines().filter_map(artifact).collect()
}

/// `None` for any other line that a build prints.
pub fn announced(line: &str) -> Option<Artifact> {
    match serde_json::from_str(line) {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    }
}

/// Adds the records that `package` itself left: a binary also holds those of its libraries.
pub fn scan(found: &mut Found, package: &Package, artifact: &Artifact) -> Outcome {
    // Neither debug information that is split off nor a library's metadata has records of its own.
    let is_aside = |extension: &str| ["pdb", "dwp", "dSYM", "rmeta"].contains(&extension);
    (artifact.filenames.iter())
        .filter(|file| !file.extension().is_some_and(is_aside))
        .try_for_each(|file| found.scan(file.as_std_path()))?;
    found.cards.retain(|card| card.package == *package.name);
    found.notes.retain(|note| note.package == *package.name);
    Ok(())
}

/// What the workspace's libraries hold. A linker may drop their notes, so their own files are read.
#[derive(Default)]
pub struct Libraries {
    pub by_name: BTreeMap<String, Found>,
    scanned: HashSet<Vec<Utf8PathBuf>>,
}

impl Libraries {
    /// Reads each file once, however many packages link it.
    pub fn scan(&mut self, package: &Package, artifact: &Artifact) -> Outcome {
        if !self.scanned.insert(artifact.filenames.clone()) {
            return Ok(());
        }
        scan(self.by_name.entry(package.name.to_string()).or_default(), package, artifact)
    }
}
