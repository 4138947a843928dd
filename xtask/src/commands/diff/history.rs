//! Each agent of a workspace as its files have it now, and as they had it at a git revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use a2a_card_core::json::Node;
use a2a_card_core::rules::recognize::not_a_card;
use a2a_card_core::rules::v1_0::{CAPABILITIES, EXTENDED_CARD, INTERFACES, NAME};
use cargo_metadata::Metadata;

use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::Outcome;
use crate::io::paths::{is_extended, real, shown};
use crate::io::terminal;
use crate::project::revision::Revision;
use crate::project::settings::Settings;
use crate::project::stored;

/// A card in a folder of such a name is no agent's own.
const TEST_FOLDERS: [&str; 3] = ["tests", "fixtures", "testdata"];

#[derive(Clone)]
pub struct CardFile {
    pub path: PathBuf,
    pub card: Node,
}

pub struct Agent {
    pub public: CardFile,
    pub extended: Option<CardFile>,
}

pub enum History {
    New(Agent),
    Kept { old: Agent, new: Agent },
    Gone(Agent),
}

/// An agent is the same if its file is, or else if its name is, so that a package may move.
pub fn of(workspace: &Metadata, revision: &Revision) -> Outcome<Vec<History>> {
    let current = current_files(workspace)?;
    let mut old = agents(old_files(workspace, revision, &current)?);
    let mut take = |is_same: &dyn Fn(&CardFile) -> bool| {
        old.iter().position(|agent| is_same(&agent.public)).map(|index| old.remove(index))
    };
    let new = agents(current);
    let in_place = Vec::from_iter(new.iter().map(|new| take(&|old| old.path == new.public.path)));
    let mut histories = Vec::new();
    for (new, old) in new.into_iter().zip(in_place) {
        let is_namesake = |old: &CardFile| old.name() == new.public.name();
        // Before a copy that is still there, such as one for staging.
        let old = old.or_else(|| take(&|old| is_namesake(old) && !old.path.exists()));
        histories.push(match old.or_else(|| take(&is_namesake)) {
            Some(old) => History::Kept { old, new },
            None => History::New(new),
        });
    }
    // A deleted copy of a card that goes on is no loss.
    old.retain(|agent| {
        let is_copy = |history: &History| {
            matches!(history, History::Kept { old, .. } if old.public.is_copy(&agent.public))
        };
        !agent.public.path.exists() && !histories.iter().any(is_copy)
    });
    histories.extend(old.into_iter().map(History::Gone));
    Ok(histories)
}

impl CardFile {
    fn name(&self) -> Option<&str> {
        self.card.text_at(NAME.key)
    }

    fn claims_extended(&self) -> bool {
        let flag = self.card.get(CAPABILITIES.key).and_then(|set| set.get(EXTENDED_CARD.key));
        flag.is_some_and(|flag| !flag.is_default())
    }

    /// Two packages' agents of one name have the same file name too, and a copy has another.
    fn is_copy(&self, other: &Self) -> bool {
        other.name() == self.name() && other.path.file_name() != self.path.file_name()
    }
}

fn current_files(workspace: &Metadata) -> Outcome<Vec<CardFile>> {
    let mut paths = BTreeSet::new();
    for package in &workspace.packages {
        let cards = stored::cards(package, &Settings::of(package)?);
        paths.extend(cards.iter().map(|card| real(&card.path)));
    }
    let read = |path: PathBuf| {
        let card = Document::new(&shown(&path), &read_file(&path)?).into_card()?;
        Ok(CardFile { path, card })
    };
    paths.into_iter().map(read).collect()
}

/// Packages and their settings may have changed since, so cards are also searched for by content.
fn old_files(
    workspace: &Metadata,
    revision: &Revision,
    current: &[CardFile],
) -> Outcome<Vec<CardFile>> {
    let root = real(workspace.workspace_root.as_std_path());
    let is_own = |path: &PathBuf| {
        let is_for_tests = |part: &std::ffi::OsStr| TEST_FOLDERS.iter().any(|name| part == *name);
        path.strip_prefix(&root).is_ok_and(|inside| !inside.iter().any(is_for_tests))
    };
    let found = revision.json_files_with(&format!("\"{}\"", INTERFACES.key))?;
    let in_place = BTreeSet::from_iter(current.iter().map(|file| file.path.clone()));
    let mut files = Vec::new();
    for path in BTreeSet::from_iter(found.into_iter().filter(is_own)).union(&in_place) {
        let Some(bytes) = revision.read(path)? else { continue };
        match Document::new("", &bytes).root {
            Ok(card) if not_a_card(&card).is_none() => {
                files.push(CardFile { path: path.clone(), card })
            }
            _ if in_place.contains(path) => {
                terminal::warning(&format!("{} was no card at that revision", shown(path)));
            }
            _ => {}
        }
    }
    Ok(files)
}

/// Each public card with the nearest extended card of the same name.
fn agents(files: Vec<CardFile>) -> Vec<Agent> {
    let (extended, public): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|it| is_extended(&it.path));
    let agent = |public: CardFile| {
        let own =
            extended.iter().filter(|it| it.name() == public.name() && public.claims_extended());
        let extended = own.max_by_key(|it| shared_start(&it.path, &public.path)).cloned();
        Agent { public, extended }
    };
    public.into_iter().map(agent).collect()
}

fn shared_start(one: &Path, other: &Path) -> usize {
    let [one, other] = [one, other].map(|path| path.as_os_str().as_encoded_bytes());
    one.iter().zip(other).take_while(|(one, other)| one == other).count()
}
