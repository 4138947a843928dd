//! `card snapshot`

use clap::Args;

use super::flags::HeaderFlags;
use crate::cards::snapshot::Snapshot;
use crate::io::failure::Outcome;
use crate::io::terminal;

/// Summarise an entry of Google's agent registry, or predict a card's entry
#[derive(Args)]
pub struct TakeSnapshot {
    /// A card, or the output of `gcloud agent-registry agents describe --format=json`
    input: String,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl TakeSnapshot {
    pub fn run(self) -> Outcome {
        let document = self.headers.load(&self.input)?;
        let snapshot = Snapshot::of(document.card_or_entry()?)
            .map_err(|error| document.damaged_snapshot(&error))?;
        terminal::json(
            &(serde_json::to_string_pretty(&snapshot).expect("a snapshot has text keys") + "\n"),
        )
    }
}
