//! Finds the tool at the place that the user gets `a2a-card` from, so that the two stay in step.

use std::path::{Component, Path, PathBuf};

use cargo_metadata::Metadata;
use toml_edit::{InlineTable, Item};

use super::toml_file::TomlFile;
use crate::io::failure::{Failure, Outcome};

pub const TOOL: &str = "a2a-card-xtask";
const LIBRARY: &str = "a2a-card";
const SOURCE_KEYS: [&str; 6] = ["version", "registry", "git", "branch", "tag", "rev"];

/// The dependency on the tool, for a manifest in the folder `xtask`.
pub fn tool_dependency(
    workspace: &Metadata,
    root: &TomlFile,
    xtask: &Path,
) -> Outcome<InlineTable> {
    let (entry, folder) = library_entry(workspace, root)?.ok_or_else(|| {
        let help =
            "add it to your agent's `[dependencies]` first, as the tool comes from the same source";
        Failure::unable(format!("no package here depends on `{LIBRARY}`"), help)
    })?;
    let mut dependency = InlineTable::new();
    dependency.extend(entry.as_str().map(|version| ("version", version)));
    dependency.extend(SOURCE_KEYS.iter().filter_map(|key| Some((*key, entry.get(key)?.as_str()?))));
    if let Some(written) = entry.get("path").and_then(Item::as_str) {
        let tool = tool_beside(&folder.join(written))?;
        let path = if Path::new(written).is_absolute() { tool } else { relative(&tool, xtask) };
        dependency
            .insert("path", path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into());
    }
    Ok(dependency)
}

/// The entry that decides where the library comes from, and the folder of its manifest.
fn library_entry(workspace: &Metadata, root: &TomlFile) -> Outcome<Option<(Item, PathBuf)>> {
    let root_folder = workspace.workspace_root.as_std_path();
    let in_root = |outer: &str, inner: &str| find_library(root.document.get(outer)?.get(inner)?);
    if let Some(entry) =
        in_root("patch", "crates-io").or_else(|| in_root("workspace", "dependencies"))
    {
        return Ok(Some((entry, root_folder.to_owned())));
    }
    for package in &workspace.packages {
        let path = package.manifest_path.as_std_path();
        let manifest = TomlFile::read(path)?.document;
        let targets = manifest
            .get("target")
            .and_then(Item::as_table_like)
            .into_iter()
            .flat_map(|targets| targets.iter());
        let mut owners =
            std::iter::once(manifest.as_item()).chain(targets.map(|(_, target)| target));
        if let Some(entry) = owners.find_map(|owner| find_library(owner.get("dependencies")?)) {
            return Ok(Some((entry, path.parent().unwrap_or(root_folder).to_owned())));
        }
    }
    Ok(None)
}

fn find_library(dependencies: &Item) -> Option<Item> {
    let is_library = |(key, entry): &(&str, &Item)| {
        entry.get("package").and_then(Item::as_str).unwrap_or(key) == LIBRARY
    };
    dependencies.as_table_like()?.iter().find(is_library).map(|(_, entry)| entry.clone())
}

/// In a checkout the tool is in `xtask/`; among unpacked crates it is next door.
fn tool_beside(library: &Path) -> Outcome<PathBuf> {
    let library = normalized(library);
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    let candidates =
        [library.join("xtask"), library.with_file_name(name.replacen(LIBRARY, TOOL, 1))];
    let found = candidates
        .into_iter()
        .find(|folder| *folder != library && folder.join("Cargo.toml").is_file());
    found.ok_or_else(|| {
        let message = format!("there is no {TOOL} in or beside {}", library.display());
        Failure::unable(message, "depend on a whole checkout, or unpack that crate beside it")
    })
}

/// Without `..`, as cargo reads a dependency's path.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !normal.pop() {
            normal.push(component);
        }
    }
    normal
}

fn relative(target: &Path, from: &Path) -> PathBuf {
    let shared =
        target.components().zip(from.components()).take_while(|(one, other)| one == other).count();
    let upwards = from.components().skip(shared).map(|_| Component::ParentDir);
    upwards.chain(target.components().skip(shared)).collect()
}
