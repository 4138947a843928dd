//! Loads an INPUT, and says why when it holds no card.

use std::path::Path;

use a2a_card_core::Finding;
use a2a_card_core::json::Node;
use a2a_card_core::rules::recognize;

use super::bytes::read_file;
use super::document::Document;
use super::failure::{Failure, Outcome};
use super::report;

impl Document {
    /// Reads a file, standard input or the card at a URL.
    pub fn load(input: &str) -> Outcome<Self> {
        #[cfg(feature = "full")]
        if super::paths::is_url(input) {
            return Self::fetch_card(input);
        }
        Self::load_exact(input)
    }

    /// As [`Self::load`], but a URL is taken as it stands.
    pub fn load_exact(input: &str) -> Outcome<Self> {
        #[cfg(feature = "full")]
        if super::paths::is_url(input) {
            return Self::fetch(input);
        }
        let name = if input == "-" { "<stdin>" } else { input };
        Ok(Self::new(name, &read_file(Path::new(input))?))
    }

    /// The JSON, after showing why there is none.
    pub fn json(&self) -> Outcome<&Node> {
        self.root.as_ref().map_err(|finding| self.refuse(finding.clone()))
    }

    /// The card, after showing why there is none.
    pub fn card(&self) -> Outcome<&Node> {
        let root = self.json()?;
        recognize::not_a_card(root).map_or(Ok(root), |finding| Err(self.refuse(finding)))
    }

    /// A card, a snapshot or a registry's description, after showing why there is none.
    pub fn card_or_entry(&self) -> Outcome<&Node> {
        let root = self.json()?;
        if recognize::is_from_registry(root) { Ok(root) } else { self.card() }
    }

    pub fn damaged_snapshot(&self, cause: &serde_json::Error) -> Failure {
        let message = format!("{} is a damaged snapshot: {cause}", self.name);
        Failure::card(message, "take it again with `card snapshot`")
    }

    fn refuse(&self, finding: Finding) -> Failure {
        report::aside(self, vec![finding]);
        Failure::REPORTED
    }
}
