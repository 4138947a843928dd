//! `card convert`, and the reading of any card as 1.0 that other commands share.

mod downgrade;
mod lift;
mod lift_security;
mod notes;
mod repair;
mod visit;

use a2a_card_core::json::Node;
use a2a_card_core::rules::{self, Options, RuleSet, recognize, v1_0};
use clap::Args;

pub use lift::lift;
pub use notes::Notes;
pub use visit::visit;

use crate::failure::Outcome;
use crate::files::Output;
use crate::input::Document;
use crate::validate::{self, Protocol};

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
}

impl Convert {
    pub fn run(self) -> Outcome {
        let document = Document::load(&self.input)?;
        let original = document.card()?;
        let mut notes = Notes::default();
        let converted = match self.to {
            Protocol::V1_0 => upgrade(original, &mut notes),
            // The way through 1.0 would lose what only 0.3 can say.
            Protocol::V0_3 if is_sound_0_3(original) => original.clone(),
            Protocol::V0_3 => downgrade::downgrade(upgrade(original, &mut notes), &mut notes)?,
        };
        notes.print();
        let text = self.output.text(&converted);
        self.output.write(&text)?;
        report_remaining(&document, &text, self.to.into())
    }
}

/// Any card as a 1.0 card.
pub fn upgrade(original: &Node, notes: &mut Notes) -> Node {
    let mut card = original.clone();
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::respell(node, shape, pointer, notes)
    });
    lift(&mut card, notes);
    visit(&mut card, &v1_0::CARD, &mut |node, shape, pointer| {
        repair::repair(node, shape, pointer, notes)
    });
    if !notes.is_empty() {
        drop_signatures(&mut card, notes);
    }
    card
}

/// Shows what a conversion could not repair, on the text that it gave.
pub fn report_remaining(source: &Document, converted: &str, rule_set: RuleSet) -> Outcome {
    let result = Document::new(&format!("{} (converted)", source.name), converted.as_bytes());
    // How large a card may be is for `validate` to say.
    let options = Options { local: source.is_local, ..Options::default() };
    validate::enforce(&result, validate::judge(&result, Some(rule_set), &options))
}

fn is_sound_0_3(card: &Node) -> bool {
    recognize::card_version(card) == RuleSet::V0_3
        && card.text_at("protocolVersion").and_then(rules::values::major_minor) == Some("0.3")
        && rules::check(card, RuleSet::V0_3, &Options::default()).is_empty()
}

fn drop_signatures(card: &mut Node, notes: &mut Notes) {
    if card.take("signatures").is_some_and(|signatures| !signatures.node.is_default()) {
        notes.dropped("/signatures", "they do not survive a change; sign the card again");
    }
}
