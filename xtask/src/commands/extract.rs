//! `card extract`

use std::path::PathBuf;

use clap::Args;

use super::flags::Output;
use crate::io::failure::{Failure, Outcome};
use crate::project::agent::{self, Agent};
use crate::project::no_card::no_card;
use crate::project::scan::{Found, damaged};

/// Print the card inside a built artifact, without running it
#[derive(Args)]
pub struct Extract {
    /// An executable, a library or a wasm module
    binary: PathBuf,
    /// The agent of this name, if the artifact holds several
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The card with its `extended` skills
    #[arg(long)]
    extended: bool,
    #[command(flatten)]
    output: Output,
}

impl Extract {
    pub fn run(self) -> Outcome {
        let mut found = Found::default();
        found.scan(&self.binary)?;
        if found.has_cut_record() {
            return Err(damaged(&self.binary));
        }
        let binary = self.binary.display().to_string();
        if found.cards.is_empty() {
            return Err(no_card(&binary));
        }
        let agents = Agent::all(found.cards)?;
        match agent::choose(&agent::distinct(&agents), self.agent.as_deref(), self.extended)?
            .as_slice()
        {
            [only] => self.output.write(&self.output.text(&only.card(self.extended)?)),
            several => Err(Failure::unable(
                format!("{binary} holds several cards"),
                agent::choices(several),
            )),
        }
    }
}
