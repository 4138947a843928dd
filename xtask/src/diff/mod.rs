//! `card diff`: compares cards and snapshots by meaning.

mod card;
mod changes;
mod interfaces;
mod registry;
mod security;

use clap::Args;

pub use card::cards;

use crate::failure::{Failure, Outcome, fail_if};
use crate::input::Document;
use crate::snapshot::{Snapshot, is_from_registry};
use crate::terminal;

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
            registry::snapshots(&Snapshot::of(&old)?, &Snapshot::of(&new)?)
        } else {
            cards(old.card()?, new.card()?)
        };
        changes.print()?;
        terminal::status("Compared", &format!("{} with {}: {changes}", old.name, new.name));
        fail_if(if self.breaking { changes.breaking() > 0 } else { !changes.is_empty() })
    }
}
