//! `card import`

use a2a_card_core::notes::Notes;
use clap::Args;

use super::flags::HeaderFlags;
use crate::cards::{convert, import, judge};
use crate::io::failure::Outcome;
use crate::io::layout::card_text;
use crate::io::{report, terminal};

/// Print the annotated Rust module that gives a card
#[derive(Args)]
pub struct Import {
    /// A card of any version: a file, `-` or a URL
    input: String,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl Import {
    pub fn run(self) -> Outcome {
        let document = self.headers.load(&self.input)?;
        let mut notes = Notes::default();
        let original = document.card()?;
        let card = convert::upgrade(original, &mut notes);
        let lost = judge::lost_authentication(original);
        let source = import::module(&card, &mut notes);
        report::notes(&notes);
        terminal::print(&source)?;
        let text = card_text(&card, false);
        // Freed, as reading the text back builds another tree.
        drop((card, source));
        let result = document.derived("converted", &text);
        let mut verdict = judge::imported(&result.root);
        lost.into_iter().for_each(|finding| verdict.add(finding));
        report::enforce(&result, &verdict)
    }
}
