//! `card diff`

use std::path::Path;

use a2a_card_core::json::Node;
use a2a_card_core::rules::recognize::is_from_registry;
use clap::Args;

use super::flags::HeaderFlags;
use crate::cards::diff::{Changes, public_cards, snapshots};
use crate::cards::relocate::{self, Moved};
use crate::cards::snapshot::Snapshot;
use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome, fail_if};
use crate::io::paths::{extended_beside, shown};
use crate::io::text::counted;
use crate::io::{report, terminal};

/// Show what changed between two cards, or a card and a registry snapshot
#[derive(Args)]
pub struct Diff {
    /// A card or a snapshot: a file, `-` or a URL
    old: String,
    /// The card or snapshot to compare it with
    new: String,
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
        if self.old == "-" && self.new == "-" {
            return Err(Failure::unable(
                "standard input can be only one side",
                "give the other as a file",
            ));
        }
        let headers = self.headers.for_inputs(&[&self.old, &self.new])?;
        let (old, new) =
            (Document::load(&self.old, &headers)?, Document::load(&self.new, &headers)?);
        let sides = format!("{} with {}", old.name, new.name);
        let changes = if is_from_registry(old.json()?) || is_from_registry(new.json()?) {
            self.compare_entries(&old, &new)?
        } else {
            let extended = [extended_of(&self.old)?, extended_of(&self.new)?];
            let old = self.moved(into_card(old)?)?;
            public_cards(old, into_card(new)?, extended.each_ref().map(Option::as_ref))
        };
        changes.lines().try_for_each(|line| terminal::line(&line))?;
        changes.ignored().for_each(|what| terminal::status("Ignored", what));
        report::omitted(changes.omitted(), "further line");
        terminal::status("Compared", &format!("{sides}: {}", counts(&changes)));
        fail_if(self.fails_on(&changes))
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

/// Frees the rest, as two of the largest cards leave no room for copies.
fn into_card(document: Document) -> Outcome<Node> {
    document.card()?;
    document.root.map_err(|_| Failure::REPORTED)
}

/// The extended card that lies beside the file `input`, if there is one.
fn extended_of(input: &str) -> Outcome<Option<Node>> {
    let path = extended_beside(Path::new(input));
    if !path.is_file() {
        return Ok(None);
    }
    into_card(Document::new(&shown(&path), &read_file(&path)?)).map(Some)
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
