//! Makes the xtask a member, and keeps out of the workspace what cargo cannot have in it.

use std::path::{Path, PathBuf};

use cargo_metadata::Metadata;
use glob::{MatchOptions, Pattern};

use super::edits::Edits;
use super::nested::Nested;
use super::toml_file::TomlFile;
use crate::io::failure::{Failure, Outcome};
use crate::project::workspace::load;

pub struct Membership<'a> {
    root: &'a Path,
    target_folder: &'a Path,
    manifest: TomlFile,
    nested: Nested,
    excluded: Vec<PathBuf>,
}

impl<'a> Membership<'a> {
    /// To be called before anything is written, as it notes which packages load.
    pub fn survey(workspace: &'a Metadata, manifest: TomlFile) -> Self {
        let root = workspace.workspace_root.as_std_path();
        let nested = if manifest.is_workspace() { Nested::default() } else { Nested::below(root) };
        let target_folder = workspace.target_directory.as_std_path();
        Self { root, target_folder, manifest, nested, excluded: Vec::new() }
    }

    /// Adds `member`, if one is new. Fails unless every package that loaded still does.
    pub fn settle(mut self, member: Option<&str>, edits: &mut Edits) -> Outcome {
        if let Some(member) = member {
            self.manifest.add_to_workspace("members", member)?;
        }
        // A glob takes any folder for a package. The first build will make the target folder.
        for folder in [&self.root.join(".cargo"), &self.root.join("target"), self.target_folder] {
            if self.is_globbed(folder) {
                self.exclude(folder)?;
            }
        }
        for folder in self.nested.vendored.clone() {
            self.exclude(&folder)?;
        }
        loop {
            self.manifest.save(edits)?;
            let loaded = load(&self.root.join("Cargo.toml"));
            let mut outsiders = match &loaded {
                Ok(workspace) => self.left_out_of(workspace),
                // A path dependency may have drawn in a second root, or a name that is taken.
                Err(_) if self.nested.workspaces.iter().all(|root| self.is_excluded(root)) => {
                    self.nested.standalone.clone()
                }
                Err(_) => self.nested.workspaces.clone(),
            };
            outsiders.retain(|folder| !self.is_excluded(folder));
            if outsiders.is_empty() {
                loaded.map_err(|cause| unloadable("the workspace", &cause))?;
                return self.check_nested();
            }
            outsiders.iter().try_for_each(|folder| self.exclude(folder))?;
        }
    }

    fn left_out_of(&self, workspace: &Metadata) -> Vec<PathBuf> {
        let is_member = |folder: &Path| {
            let manifest = folder.join("Cargo.toml");
            workspace.packages.iter().any(|member| member.manifest_path == manifest)
        };
        self.nested.standalone.iter().filter(|folder| !is_member(folder)).cloned().collect()
    }

    fn check_nested(&self) -> Outcome {
        self.nested.standalone.iter().try_for_each(|folder| {
            let loaded = load(&folder.join("Cargo.toml"));
            let subject = format!("the package in {}", folder.display());
            loaded.map(drop).map_err(|cause| unloadable(&subject, &cause))
        })
    }

    fn is_globbed(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.strip_prefix(self.root) else { return false };
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let members = self.manifest.workspace_list("members");
        let members = members.map(|member| member.trim_start_matches("./").trim_end_matches('/'));
        members.flat_map(Pattern::new).any(|glob| glob.matches_path_with(folder, options))
    }

    fn is_excluded(&self, folder: &Path) -> bool {
        self.excluded.iter().any(|outer| folder.starts_with(outer))
            || (self.manifest.workspace_list("exclude"))
                .any(|outer| folder.starts_with(self.root.join(outer)))
    }

    fn exclude(&mut self, folder: &Path) -> Outcome {
        if self.is_excluded(folder) {
            return Ok(());
        }
        // Noted apart from the manifest, which cannot spell a name that is not UTF-8.
        self.excluded.push(folder.to_owned());
        let entry = folder.strip_prefix(self.root).unwrap_or(folder).to_string_lossy();
        self.manifest.add_to_workspace("exclude", &entry.replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

fn unloadable(subject: &str, cause: &str) -> Failure {
    Failure::unable(
        format!("nothing was changed, as cargo could not load {subject} with an xtask: {cause}"),
        "narrow `members` or add that folder to `exclude` in `[workspace]`, and run this again; \
         or use the installed `cargo a2a-card`, which needs no xtask",
    )
}
