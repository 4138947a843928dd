//! `card convert`

use a2a_card_core::notes::Notes;
use clap::Args;

use super::flags::{HeaderFlags, Output, Protocol};
use crate::cards::convert::{to_0_3, upgrade};
use crate::cards::judge;
use crate::io::failure::{Failure, Outcome};
use crate::io::report;

/// Rewrite a card for A2A 1.0 or 0.3
#[derive(Args)]
pub struct Convert {
    /// The version to write
    #[arg(long)]
    to: Protocol,
    /// A file, `-` or a URL
    input: String,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let document = self.headers.load(&self.input)?;
        let original = document.card()?;
        let mut notes = Notes::default();
        let converted = match self.to {
            Protocol::V1_0 => upgrade(original, &mut notes),
            Protocol::V0_3 => to_0_3(original, &mut notes)
                .map_err(|refusal| Failure::card(refusal.message, refusal.help))?,
        };
        report::notes(&notes);
        let lost = judge::lost_authentication(original);
        let text = self.output.text(&converted);
        // Freed, as reading the text back builds another tree.
        drop(converted);
        self.output.write(&text)?;
        let result = document.derived("converted", &text);
        let mut verdict = judge::converted(&result.root, self.to.into(), result.is_local);
        lost.into_iter().for_each(|finding| verdict.add(finding));
        report::enforce(&result, &verdict)
    }
}
