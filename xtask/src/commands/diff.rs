//! `card diff`

use a2a_card_core::rules::recognize::is_from_registry;
use clap::Args;

use crate::cards::diff::{cards, snapshots};
use crate::cards::snapshot::Snapshot;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome, fail_if};
use crate::io::terminal;
use crate::io::text::counted;

/// Show what changed between two cards, or a card and a registry snapshot
#[derive(Args)]
pub struct Diff {
    /// A card or a snapshot: a file, `-` or a URL
    old: String,
    /// The same
    new: String,
    /// Fail only on changes that break callers
    #[arg(long)]
    breaking: bool,
}

impl Diff {
    pub fn run(self) -> Outcome {
        if self.old == "-" && self.new == "-" {
            return Err(Failure::unable(
                "standard input can be only one side",
                "give the other as a file",
            ));
        }
        let (old, new) = (Document::load(&self.old)?, Document::load(&self.new)?);
        let changes = if is_from_registry(old.json()?) || is_from_registry(new.json()?) {
            snapshots(&snapshot(&old)?, &snapshot(&new)?)
        } else {
            cards(old.card()?, new.card()?)
        };
        changes.lines().try_for_each(|line| terminal::line(&line))?;
        let counts = match changes.len() {
            0 => "no changes".into(),
            count => format!("{}, {} breaking", counted(count, "change"), changes.breaking()),
        };
        terminal::status("Compared", &format!("{} with {}: {counts}", old.name, new.name));
        fail_if(if self.breaking { changes.breaking() > 0 } else { !changes.is_empty() })
    }
}

fn snapshot(document: &Document) -> Outcome<Snapshot> {
    Snapshot::of(document.card_or_entry()?).map_err(|error| document.damaged_snapshot(&error))
}
