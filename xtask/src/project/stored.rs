//! The card files that lie in a package, whether or not its code still gives them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::agent::slug;
use super::settings::{Settings, example_path, file_name};
use crate::io::bytes::read_file;
use crate::io::document::Document;

/// The files on the disk, or those of a revision.
pub trait Files {
    fn in_folder(&self, folder: &Path) -> Vec<PathBuf>;
    fn read(&self, path: &Path) -> Option<Vec<u8>>;
}

pub struct Disk;

impl Files for Disk {
    fn in_folder(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
    }

    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        read_file(path).ok()
    }
}

pub struct StoredCard {
    pub path: PathBuf,
    /// The example that it is named after, if any.
    pub example: Option<String>,
}

/// Each file with a name that the tool would give a card of the package with this `manifest`.
pub fn cards(manifest: &Path, settings: &Settings, files: &dyn Files) -> Vec<StoredCard> {
    let mut found = BTreeMap::new();
    for is_extended in [false, true] {
        // The default is where the cards were before `out` was set.
        for settings in [settings, &Settings::default()] {
            let paths = named_by(&|agent| settings.path(manifest, agent, is_extended), files);
            found.extend(paths.into_iter().map(|path| (path, None)));
        }
        let of_any_example = example_path(manifest, "", None, is_extended);
        for path in of_any_example.parent().map(|it| files.in_folder(it)).unwrap_or_default() {
            let example = name(&path).strip_suffix(&file_name("", is_extended));
            if let Some(example) = example.and_then(|start| start.split('.').next()) {
                found.insert(path.clone(), Some(example.to_owned()));
            }
        }
    }
    found.into_iter().map(|(path, example)| StoredCard { path, example }).collect()
}

/// `path_of` gives the path for an agent that is one of several, or for the only one.
fn named_by(path_of: &dyn Fn(Option<&str>) -> PathBuf, files: &dyn Files) -> Vec<PathBuf> {
    let only = path_of(None);
    let agent_in =
        |path: &Path| Some(slug(Document::new("", &files.read(path)?).root.ok()?.text_at("name")?));
    // A file such as `staging.agent-card.json` is the user's own, unless its agent has that name.
    let is_named_by_agent = |path: &Path| {
        let agent = name(path).split('.').next();
        name(&path_of(agent)) == name(path) && agent_in(path).as_deref() == agent
    };
    let mut paths = only.parent().map(|folder| files.in_folder(folder)).unwrap_or_default();
    paths.retain(|path| name(path) == name(&only) || is_named_by_agent(path));
    paths
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
