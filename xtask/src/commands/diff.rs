//! `card diff`

mod history;

use std::path::{Path, PathBuf};

use a2a_card_core::json::Node;
use a2a_card_core::rules::recognize::is_from_registry;
use clap::Args;
use history::{Agent, History};

use super::flags::HeaderFlags;
use crate::cards::diff::{Changes, cards, public_cards, snapshots};
use crate::cards::relocate::{self, Moved};
use crate::cards::snapshot::Snapshot;
use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome, fail_if};
use crate::io::paths::{extended_beside, shown};
use crate::io::text::counted;
use crate::io::{report, terminal};
use crate::project::cargo::Cargo;
use crate::project::no_card::no_card;
use crate::project::revision::Revision;
use crate::project::workspace::metadata;

/// Show what changed between two cards, or a card and a registry snapshot
#[derive(Args)]
pub struct Diff {
    /// A card or a snapshot: a file, `-` or a URL
    #[arg(required_unless_present = "since")]
    old: Option<String>,
    /// The card or snapshot to compare it with
    #[arg(required_unless_present = "since")]
    new: Option<String>,
    /// Instead, compare every card file of the workspace with this git revision
    #[arg(long, value_name = "REV", conflicts_with = "old")]
    since: Option<String>,
    /// With --since, the path to the workspace's Cargo.toml
    #[arg(long, value_name = "PATH", conflicts_with = "old")]
    manifest_path: Option<PathBuf>,
    /// Fail only on changes that break callers
    #[arg(long)]
    breaking: bool,
    /// With --breaking, let a break pass if the card's major version rose
    #[arg(long, requires = "breaking")]
    semver: bool,
    /// Fail only where the card, a skill or the extended card asks less of callers.
    /// With --breaking, fail on either
    #[arg(long)]
    weaker: bool,
    /// First move OLD's interfaces to this deployment
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl Diff {
    pub fn run(self) -> Outcome {
        match (&self.since, &self.old, &self.new) {
            (Some(revision), ..) => self.compare_workspace(revision),
            (None, Some(old), Some(new)) => self.compare_inputs([old, new]),
            _ => unreachable!("clap requires both inputs"),
        }
    }

    fn compare_inputs(&self, inputs: [&str; 2]) -> Outcome {
        if inputs == ["-", "-"] {
            return Err(Failure::unable(
                "standard input can be only one side",
                "give the other as a file",
            ));
        }
        let headers = self.headers.for_inputs(&inputs)?;
        let (old, new) =
            (Document::load(inputs[0], &headers)?, Document::load(inputs[1], &headers)?);
        let sides = format!("{} with {}", old.name, new.name);
        let changes = if is_from_registry(old.json()?) || is_from_registry(new.json()?) {
            self.compare_entries(&old, &new)?
        } else {
            let extended = [extended_of(inputs[0])?, extended_of(inputs[1])?];
            // Given away, as two of the largest cards leave no room for copies.
            let old = self.moved(old.into_card()?)?;
            public_cards(old, new.into_card()?, extended.each_ref().map(Option::as_ref))
        };
        show(&changes, &sides)?;
        fail_if(self.fails_on(&changes))
    }

    fn compare_workspace(&self, name: &str) -> Outcome {
        let workspace = metadata(self.manifest_path.as_deref(), &Cargo::default())?;
        let revision = Revision::find(name, workspace.workspace_root.as_std_path())?;
        let mut files = Vec::new();
        for history in history::of(&workspace, &revision)? {
            match history {
                History::New(new) => files.push((new.public.path, Changes::of_addition())),
                History::Gone(old) => files.push((old.public.path, Changes::of_removal())),
                History::Kept { old, new } => files.extend(self.compare_agents(&old, &new)?),
            }
        }
        if files.is_empty() {
            return Err(no_card("the workspace's files"));
        }
        for (path, changes) in &files {
            if changes.lines().next().is_some() {
                terminal::line(&format!("{}:", shown(path)))?;
            }
            show(changes, &format!("{} with {name}", shown(path)))?;
        }
        fail_if(files.iter().any(|(_, changes)| self.fails_on(changes)))
    }

    /// The changes to the public card, and the further ones that an authenticated caller sees.
    fn compare_agents(&self, old: &Agent, new: &Agent) -> Outcome<Vec<(PathBuf, Changes)>> {
        let extended = [old, new].map(|agent| agent.extended.as_ref().map(|file| &file.card));
        let old_public = self.moved(old.public.card.clone())?;
        let public = public_cards(old_public, new.public.card.clone(), extended);
        let mut files = Vec::new();
        if let Some(file) = new.extended.as_ref().or(old.extended.as_ref()) {
            let old_whole = self.moved(extended[0].unwrap_or(&old.public.card).clone())?;
            let whole = cards(&old_whole, extended[1].unwrap_or(&new.public.card));
            files.push((file.path.clone(), whole.without(&public)));
        }
        files.insert(0, (new.public.path.clone(), public));
        Ok(files)
    }

    fn moved(&self, old: Node) -> Outcome<Node> {
        match &self.base_url {
            Some(base_url) => moved(relocate::card(old, base_url)),
            None => Ok(old),
        }
    }

    fn compare_entries(&self, old: &Document, new: &Document) -> Outcome<Changes> {
        if self.weaker {
            let message =
                "a registry snapshot says nothing of security, so `--weaker` cannot judge it";
            return Err(Failure::unable(message, "compare two cards"));
        }
        let mut old = snapshot(old)?;
        if let Some(base_url) = &self.base_url {
            old = moved(relocate::snapshot(old, base_url))?;
        }
        Ok(snapshots(&old, &snapshot(new)?))
    }

    fn fails_on(&self, changes: &Changes) -> bool {
        if !self.breaking && !self.weaker {
            return !changes.is_empty();
        }
        let is_announced = self.semver && changes.is_new_major;
        (self.breaking && changes.breaking() > 0 && !is_announced)
            || (self.weaker && changes.weaker() > 0)
    }
}

fn show(changes: &Changes, sides: &str) -> Outcome {
    changes.lines().try_for_each(|line| terminal::line(&line))?;
    changes.ignored().for_each(|what| terminal::status("Ignored", what));
    report::omitted(changes.omitted(), "further line");
    terminal::status("Compared", &format!("{sides}: {}", counts(changes)));
    Ok(())
}

/// The extended card that lies beside the file `input`, if there is one.
fn extended_of(input: &str) -> Outcome<Option<Node>> {
    let path = extended_beside(Path::new(input));
    if !path.is_file() {
        return Ok(None);
    }
    Document::new(&shown(&path), &read_file(&path)?).into_card().map(Some)
}

fn counts(changes: &Changes) -> String {
    let counts = format!("{}, {} breaking", counted(changes.len(), "change"), changes.breaking());
    match changes.weaker() {
        _ if changes.is_empty() => "no changes".into(),
        0 => counts,
        weaker => format!("{counts}, {weaker} weaker"),
    }
}

fn moved<T>(moved: Moved<T>) -> Outcome<T> {
    let (moved, warning) = moved.map_err(|finding| {
        Failure::unable(finding.message.replace("base_url", "--base-url"), finding.help)
    })?;
    warning.inspect(|warning| report::in_source(warning, None));
    Ok(moved)
}

fn snapshot(document: &Document) -> Outcome<Snapshot> {
    Snapshot::of(document.card_or_entry()?).map_err(|error| document.damaged_snapshot(&error))
}
