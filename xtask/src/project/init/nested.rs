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
        let is_vendored = |folder: &PathBuf| folder.join(".cargo-checksum.json").exists();
        if folders.iter().any(is_vendored) && !parent.join("Cargo.toml").exists() {
            return self.vendored.push(parent.to_owned());
        }
        // Cargo tags its target folders.
        folders.retain(|folder| !folder.ends_with(".git") && !folder.join("CACHEDIR.TAG").exists());
        folders.into_iter().for_each(|folder| self.visit(folder));
    }

    fn visit(&mut self, folder: PathBuf) {
        let path = folder.join("Cargo.toml");
        if let Some(manifest) = TomlFile::read(&path).ok().filter(TomlFile::is_workspace) {
            // Cargo's search for a root ends here, except from what this workspace excludes.
            for excluded in manifest.workspace_list("exclude") {
                let inner = fs::canonicalize(folder.join(excluded)).unwrap_or_default();
                let outer = fs::canonicalize(&folder).unwrap_or_default();
                match inner.strip_prefix(outer) {
                    Ok(below) if below != Path::new("") => self.visit(folder.join(below)),
                    _ => {}
                }
            }
            return self.workspaces.push(folder);
        }
        if path.is_file() && load(&path).is_ok() {
            self.standalone.push(folder.clone());
        }
        self.search(&folder);
    }
}
