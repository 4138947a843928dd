//! A workspace's files as they were at a git revision.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::io::failure::{Failure, Outcome};

pub struct Revision {
    /// Of the repository.
    root: PathBuf,
    commit: String,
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
        Ok(Self { root: PathBuf::from(root), commit })
    }

    /// The absolute paths of the JSON files that hold `word`.
    pub fn json_files_with(&self, word: &str) -> Outcome<Vec<PathBuf>> {
        let search =
            ["grep", "--files-with-matches", "--null", "--no-color", "--fixed-strings", word];
        let output = git(&self.root, &[&search[..], &[&self.commit, "--", "*.json"]].concat())?;
        // That is how it says that no file matches.
        if output.status.code() == Some(1) {
            return Ok(Vec::new());
        }
        let names = text(output).map_err(|cause| {
            Failure::unable(format!("git cannot search the revision: {cause}"), "fetch it in full")
        })?;
        let paths = names.split('\0').filter_map(|name| Some(name.split_once(':')?.1));
        Ok(paths.map(|path| self.root.join(path)).collect())
    }

    /// `None` if there was no such file. `path` is absolute, and has no links.
    pub fn read(&self, path: &Path) -> Outcome<Option<Vec<u8>>> {
        let Ok(relative) = path.strip_prefix(&self.root) else { return Ok(None) };
        let parts = Vec::from_iter(relative.iter().map(|part| part.to_string_lossy()));
        let output = git(
            &self.root,
            &["cat-file", "blob", &format!("{}:{}", self.commit, parts.join("/"))],
        )?;
        Ok(output.status.success().then_some(output.stdout))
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
