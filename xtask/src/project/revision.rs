//! A workspace's files as they were at a git revision.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output};

use toml_edit::{DocumentMut, Item};

use super::settings::{CRATE, Settings};
use super::stored::Files;
use crate::io::bytes::decode;
use crate::io::failure::{Failure, Outcome};

const LINK_MODE: &str = "120000 ";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct OldPackage {
    pub name: String,
    pub manifest: PathBuf,
    pub settings: Settings,
}

pub struct Revision {
    /// Of the repository.
    root: PathBuf,
    commit: String,
    /// The absolute paths of its files.
    paths: BTreeSet<PathBuf>,
    /// Those that are symbolic links.
    links: HashSet<PathBuf>,
}

impl Revision {
    /// `name` is anything that git takes for a commit, in the repository around `folder`.
    pub fn find(name: &str, folder: &Path) -> Outcome<Self> {
        let root = text(git(folder, &["rev-parse", "--show-toplevel"])?).map_err(|cause| {
            Failure::unable(
                format!("`--since` needs a git repository: {cause}"),
                "give two cards instead",
            )
        })?;
        let commit = format!("{name}^{{commit}}");
        let commit = text(git(folder, &["rev-parse", "--verify", "--end-of-options", &commit])?).map_err(|_| {
            let help = "check its name, and fetch it; on GitHub Actions, check out with `fetch-depth: 0`";
            Failure::unable(format!("git has no revision `{name}`"), help)
        })?;
        let root = PathBuf::from(root);
        let names = text(git(&root, &["ls-tree", "-r", "-z", &commit])?).map_err(|cause| {
            Failure::unable(format!("git cannot list `{name}`: {cause}"), "fetch it in full")
        })?;
        let (mut paths, mut links) = (BTreeSet::new(), HashSet::new());
        for (facts, name) in names.split('\0').filter_map(|entry| entry.split_once('\t')) {
            paths.insert(root.join(name));
            links.extend(facts.starts_with(LINK_MODE).then(|| root.join(name)));
        }
        Ok(Self { root, commit, paths, links })
    }

    /// `path` without `..`, and past the links that the revision has.
    pub fn resolved(&self, path: &Path) -> PathBuf {
        let mut links_left = MOST_LINKS;
        self.walk(PathBuf::new(), path, &mut links_left)
    }

    fn walk(&self, mut here: PathBuf, path: &Path, links_left: &mut usize) -> PathBuf {
        for part in path.components() {
            if part == Component::ParentDir {
                here.pop();
            } else {
                here.push(part);
            }
            if *links_left > 0 && self.links.contains(&here) {
                *links_left -= 1;
                let target = decode(&self.blob(&here).unwrap_or_default()).0;
                here.pop();
                here = self.walk(here, Path::new(&target), links_left);
            }
        }
        here
    }

    /// Every package of the repository, in whichever workspace.
    pub fn packages(&self) -> Vec<OldPackage> {
        let package = |manifest: &PathBuf| {
            let document = self.toml(manifest)?;
            let package = document.get("package")?;
            let out =
                ["metadata", CRATE, "out"].iter().try_fold(package, |table, key| table.get(key));
            let out = out.and_then(Item::as_str).map(PathBuf::from);
            let name = package.get("name")?.as_str()?.to_owned();
            Some(OldPackage {
                name,
                manifest: manifest.clone(),
                settings: Settings { out, ..Settings::default() },
            })
        };
        self.paths.iter().filter(|path| path.ends_with("Cargo.toml")).filter_map(package).collect()
    }

    /// The names of the packages that the workspace at `root` had by path, if its lock file says.
    pub fn locked_names(&self, root: &Path) -> Option<HashSet<String>> {
        let lock = self.toml(&root.join("Cargo.lock"))?;
        let local = lock
            .get("package")?
            .as_array_of_tables()?
            .iter()
            .filter(|it| !it.contains_key("source"));
        Some(local.filter_map(|package| Some(package.get("name")?.as_str()?.to_owned())).collect())
    }

    /// Of a link, its target.
    fn blob(&self, path: &Path) -> Option<Vec<u8>> {
        let parts = Vec::from_iter(
            path.strip_prefix(&self.root).ok()?.iter().map(|it| it.to_string_lossy()),
        );
        let output =
            git(&self.root, &["cat-file", "blob", &format!("{}:{}", self.commit, parts.join("/"))]);
        output.ok().filter(|output| output.status.success()).map(|output| output.stdout)
    }

    fn toml(&self, path: &Path) -> Option<DocumentMut> {
        decode(&self.read(path)?).0.parse().ok()
    }
}

impl Files for Revision {
    fn in_folder(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = self.resolved(folder);
        let below = self.paths.range(folder.clone()..).take_while(|path| path.starts_with(&folder));
        below.filter(|path| path.parent() == Some(&folder)).cloned().collect()
    }

    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        self.blob(&self.resolved(path))
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Outcome<Output> {
    Command::new("git").current_dir(folder).args(arguments).output().map_err(|error| {
        Failure::unable(format!("cannot run git: {error}"), "check that it is on the PATH")
    })
}

/// What git printed, or else its error.
fn text(output: Output) -> Result<String, String> {
    let text = |bytes| String::from_utf8_lossy(bytes).trim_end().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
