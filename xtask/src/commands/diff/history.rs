//! Each agent of a workspace as its files have it now, and as they had it at a git revision.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use a2a_card_core::json::Node;
use a2a_card_core::rules::recognize::not_a_card;
use a2a_card_core::rules::v1_0::NAME;
use cargo_metadata::Metadata;

use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::Outcome;
use crate::io::paths::{is_extended, real, shown};
use crate::io::terminal;
use crate::project::revision::Revision;
use crate::project::settings::Settings;
use crate::project::stored::{self, Disk, Files, StoredCard};

pub struct CardFile {
    pub path: PathBuf,
    pub card: Node,
    package: String,
    example: Option<String>,
}

pub struct Agent {
    pub public: CardFile,
    pub extended: Option<CardFile>,
    /// Its package has no other.
    is_alone: bool,
}

/// One of the two is there.
pub struct History {
    pub old: Option<Agent>,
    pub new: Option<Agent>,
}

/// What makes an agent of now the same as an old one, the surest first.
const LIKENESSES: [fn(&Agent, &Agent) -> bool; 4] = [
    |old, new| old.public.path == new.public.path,
    |old, new| old.public.name() == new.public.name() && old.public.is_beside(&new.public),
    |old, new| old.public.name() == new.public.name(),
    |old, new| old.is_alone && new.is_alone && old.public.is_beside(&new.public),
];

pub fn of(workspace: &Metadata, revision: &Revision) -> Outcome<Vec<History>> {
    let new = agents(current_files(workspace)?).into_iter();
    let mut histories = Vec::from_iter(new.map(|new| History { old: None, new: Some(new) }));
    let mut unmatched = agents(old_files(workspace, revision));
    for is_like in LIKENESSES {
        for History { old, new } in histories.iter_mut().filter(|history| history.old.is_none()) {
            let is_same = |old: &Agent| new.as_ref().is_some_and(|new| is_like(old, new));
            *old = unmatched.iter().position(is_same).map(|index| unmatched.remove(index));
        }
    }
    histories.extend(unmatched.into_iter().map(|old| History { old: Some(old), new: None }));
    Ok(histories)
}

impl CardFile {
    fn name(&self) -> Option<&str> {
        self.card.text_at(NAME.key)
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.package == other.package && self.example == other.example
    }
}

fn current_files(workspace: &Metadata) -> Outcome<Vec<CardFile>> {
    let mut files = Vec::new();
    for package in &workspace.packages {
        let manifest = package.manifest_path.as_std_path();
        for StoredCard { path, example } in stored::cards(manifest, &Settings::of(package)?, &Disk)
        {
            let card = Document::new(&shown(&path), &read_file(&path)?).into_card()?;
            files.push(CardFile {
                path: real(&path),
                card,
                package: package.name.to_string(),
                example,
            });
        }
    }
    Ok(files)
}

/// Of the packages that the workspace has now, wherever they were, and of those that it has lost.
fn old_files(workspace: &Metadata, revision: &Revision) -> Vec<CardFile> {
    let root = real(workspace.workspace_root.as_std_path());
    let locked = revision.locked_names(&root);
    let was_member = |name: &String, manifest: &Path| match &locked {
        Some(names) => names.contains(name) && manifest.starts_with(&root),
        None => manifest.starts_with(&root) && !manifest.exists(),
    };
    // A package that is still where it was has not moved here from another workspace.
    let is_member = |name: &String, manifest: &Path| {
        workspace.packages.iter().any(|package| {
            let place = real(package.manifest_path.as_std_path());
            place == manifest || (*package.name == *name && !manifest.exists())
        })
    };
    let mut files = Vec::new();
    for package in revision.packages() {
        if !(is_member(&package.name, &package.manifest)
            || was_member(&package.name, &package.manifest))
        {
            continue;
        }
        for StoredCard { path, example } in
            stored::cards(&package.manifest, &package.settings, revision)
        {
            let path = revision.resolved(&path);
            match Document::new("", &revision.read(&path).unwrap_or_default()).root {
                Ok(card) if not_a_card(&card).is_none() => {
                    files.push(CardFile { path, card, package: package.name.clone(), example });
                }
                _ => terminal::warning(&format!("{} was no card at that revision", shown(&path))),
            }
        }
    }
    files
}

fn agents(mut files: Vec<CardFile>) -> Vec<Agent> {
    // Packages may share a folder of cards.
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.path.clone()));
    let (mut extended, public): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|it| is_extended(&it.path));
    let has_rivals = |file: &CardFile| public.iter().filter(|it| it.is_beside(file)).count() > 1;
    let are_alone = Vec::from_iter(public.iter().map(|file| !has_rivals(file)));
    let mut agents = Vec::new();
    for (public, is_alone) in public.into_iter().zip(are_alone) {
        let namesakes = extended.iter().enumerate().filter(|(_, it)| it.name() == public.name());
        let own = namesakes.max_by_key(|(_, it)| it.is_beside(&public)).map(|(index, _)| index);
        agents.push(Agent { extended: own.map(|index| extended.remove(index)), public, is_alone });
    }
    // An extended card that goes with no public one is compared by itself.
    agents.extend(extended.into_iter().map(|public| Agent {
        public,
        extended: None,
        is_alone: false,
    }));
    agents
}
