//! Card files that no manifest gives any more, and that would go on being published unchecked.

use std::collections::HashSet;
use std::path::PathBuf;

use a2a_card_core::rules::catalog::NO_CARD;
use a2a_card_core::{Finding, Level};
use cargo_metadata::{Metadata, Package};

use super::drift::File;
use crate::io::paths::real;
use crate::project::built::Built;
use crate::project::settings::Settings;
use crate::project::stored;

/// What one run has covered.
pub struct Covered<'a> {
    /// Each with all of a plain build, or found to be unable to have a card.
    pub packages: &'a [&'a Package],
    pub builds: &'a [Built<'a>],
    pub files: &'a [File],
}

pub fn find(workspace: &Metadata, covered: &Covered) -> Vec<PathBuf> {
    let mut owned: HashSet<_> = covered.files.iter().map(|file| real(&file.path)).collect();
    let mut unowned = Vec::new();
    for package in &workspace.packages {
        let built = covered.builds.iter().find(|built| built.job.package.id == package.id);
        let is_covered = covered.packages.iter().any(|other| other.id == package.id);
        // The settings of a package that was built have been checked.
        let settings = Settings::of(package).unwrap_or_default();
        let has_example =
            |name: &String| package.targets.iter().any(|it| it.is_example() && it.name == *name);
        for card in stored::cards(package.manifest_path.as_std_path(), &settings, &stored::Disk) {
            let is_judged = match card.example.as_ref().filter(|name| has_example(name)) {
                Some(example) => built.is_some_and(|built| built.examples.contains(example)),
                None => is_covered,
            };
            if is_judged {
                unowned.push(card.path);
            } else {
                // Packages may share a folder of cards.
                owned.insert(real(&card.path));
            }
        }
    }
    unowned.retain(|path| owned.insert(real(path)));
    unowned
}

pub fn finding(level: Level) -> Finding {
    let help = "delete it if its agent is gone or now has another file; or else bring back its \
                `#[manifest]` or the feature that it needs, or leave its package out with `--exclude`";
    let mut finding =
        Finding::new(&NO_CARD, "this card is left over: no manifest writes this file", help);
    finding.level = level;
    finding
}
