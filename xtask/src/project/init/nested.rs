//! The packages in a folder that is about to become a workspace.

use std::fs;
use std::path::{Path, PathBuf};

use super::toml_file::TomlFile;
use crate::project::workspace::load;

#[derive(Default)]
pub struct Nested {
    /// Folders whose manifest has a `[workspace]` of its own.
    pub workspaces: Vec<PathBuf>,
    /// Folders of packages that load and belong to no workspace. A new root would claim them.
    pub standalone: Vec<PathBuf>,
    /// Folders that `cargo vendor` filled.
    pub vendored: Vec<PathBuf>,
}

impl Nested {
    pub fn below(root: &Path) -> Self {
        let mut nested = Self::default();
        nested.search(root);
        nested
    }

    fn search(&mut self, parent: &Path) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let mut folders: Vec<_> = folders.map(|entry| entry.path()).collect();
        folders.sort();
        for folder in folders {
            let manifest = folder.join("Cargo.toml");
            // Cargo tags its target folders.
            if folder.ends_with(".git") || folder.join("CACHEDIR.TAG").exists() {
                continue;
            }
            if folder.join(".cargo-checksum.json").exists() && !parent.join("Cargo.toml").exists() {
                return self.vendored.push(parent.to_owned());
            }
            if TomlFile::read(&manifest).is_ok_and(|manifest| manifest.is_workspace()) {
                // Cargo's search for a root, from any package inside, ends here.
                self.workspaces.push(folder);
                continue;
            }
            if manifest.is_file() && load(&manifest).is_ok() {
                self.standalone.push(folder.clone());
            }
            self.search(&folder);
        }
    }
}
