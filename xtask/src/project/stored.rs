//! The card files that lie in a package, whether or not its code still gives them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::Package;

use super::agent::slug;
use super::settings::{Settings, example_path};
use crate::io::bytes::read_file;
use crate::io::document::Document;

pub struct StoredCard {
    pub path: PathBuf,
    /// The example that it is named after, if any.
    pub example: Option<String>,
}

/// Each file with a name that the tool would give one of the package's cards.
pub fn cards(package: &Package, settings: &Settings) -> Vec<StoredCard> {
    let mut found = BTreeMap::new();
    for is_extended in [false, true] {
        let mut add = |example: Option<&str>, path_of: &dyn Fn(Option<&str>) -> PathBuf| {
            for path in files(path_of) {
                let example = example.map(String::from);
                found.insert(path.clone(), StoredCard { path, example });
            }
        };
        add(None, &|agent| settings.path(package, agent, is_extended));
        // Where the cards were before `out` was set.
        add(None, &|agent| Settings::default().path(package, agent, is_extended));
        for example in package.targets.iter().filter(|target| target.is_example()) {
            let name = example.name.as_str();
            add(Some(name), &|agent| example_path(package, name, agent, is_extended));
        }
    }
    found.into_values().collect()
}

/// `path_of` gives the path for an agent that is one of several, or for the only one.
fn files(path_of: &dyn Fn(Option<&str>) -> PathBuf) -> Vec<PathBuf> {
    let only = path_of(None);
    let entries = only.parent().and_then(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    // A file such as `staging.agent-card.json` is the user's own, unless its agent has that name.
    let is_named_by_agent = |path: &Path| {
        let mut parts = path
            .file_name()
            .and_then(|name| name.to_str())
            .into_iter()
            .flat_map(|name| name.split('.'));
        parts.any(|part| path_of(Some(part)) == path && agent_in(path).as_deref() == Some(part))
    };
    paths.filter(|path| path.is_file() && (*path == only || is_named_by_agent(path))).collect()
}

fn agent_in(path: &Path) -> Option<String> {
    let document = Document::new("", &read_file(path).ok()?);
    Some(slug(document.root.ok()?.text_at("name")?))
}
