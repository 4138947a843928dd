//! Writes that can be taken back.

use std::fs;
use std::path::{Path, PathBuf};

use crate::io::failure::{Failure, Outcome};
use crate::io::paths::shown;
use crate::io::{files, terminal};

#[derive(Default)]
pub struct Edits {
    /// Each file with its first text, if it had one.
    files: Vec<(PathBuf, Option<String>)>,
    /// Outermost first.
    new_folders: Vec<PathBuf>,
}

impl Edits {
    /// Keeps what `work` writes only if it succeeds.
    pub fn all_or_none(work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let mut edits = Self::default();
        let outcome = work(&mut edits);
        match outcome {
            Ok(()) => {
                edits.files.iter().for_each(|(path, _)| terminal::status("Wrote", &shown(path)))
            }
            Err(_) => edits.undo(),
        }
        outcome
    }

    pub fn write(&mut self, path: &Path, text: &str) -> Outcome {
        let is_missing = |path: &&Path| path.symlink_metadata().is_err();
        let target = files::target(path)?;
        let missing: Vec<_> = target.ancestors().skip(1).take_while(is_missing).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        let old = path.exists().then(|| fs::read_to_string(path)).transpose();
        let old = old.map_err(|error| Failure::file("read", path, &error))?;
        files::rewrite(path, text)?;
        if !self.files.iter().any(|(known, _)| *known == target) {
            self.files.push((target, old));
        }
        Ok(())
    }

    fn undo(&self) {
        for (path, old) in &self.files {
            let is_undone = match old {
                Some(text) => files::rewrite(path, text).is_ok(),
                None => fs::remove_file(path).is_ok(),
            };
            if !is_undone {
                terminal::warning(&format!("{} could not be put back", shown(path)));
            }
        }
        // One that holds something else by now stays.
        self.new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
