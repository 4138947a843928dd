//! `card verify`

use a2a_card_core::rules::finding::quoted;
use a2a_card_core::sign::{Coverage, KeySet, SignatureError, verify_json};
use clap::Args;

use super::flags::{HeaderFlags, Inputs};
use super::keys::{read_key, signable, warn_of};
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome};
use crate::io::terminal;

/// Check that a trusted key signed a card
#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    inputs: Inputs,
    /// The file of trusted keys: a JWK Set, a JWK, or a public key in PEM
    #[arg(long, required_unless_present = "jwks_env", allow_hyphen_values = true)]
    jwks: Option<String>,
    /// The name of an environment variable that holds the keys instead
    #[arg(long, value_name = "NAME", conflicts_with = "jwks", allow_hyphen_values = true)]
    jwks_env: Option<String>,
    /// Fail if the card has a value that the signature does not cover
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let keys = read_key(self.jwks.as_deref(), self.jwks_env.as_deref(), KeySet::parse)?;
        let inputs = self.inputs.each()?;
        let headers = self.headers.for_inputs(&inputs)?;
        terminal::each(&inputs, |input| self.verify(&Document::load(input, &headers)?, &keys))
    }

    fn verify(&self, document: &Document, keys: &KeySet) -> Outcome {
        let name = &document.name;
        let verified =
            verify_json(signable(document)?, keys).map_err(|error| refusal(name, error))?;
        warn_of(name, &verified.coverage);
        if self.deny_warnings && verified.coverage != Coverage::default() {
            let help = "do not trust those values; the card's owner can remove them and sign again";
            return Err(Failure::card(
                format!("{name}: the signature does not cover the whole card"),
                help,
            ));
        }
        terminal::line(&format!("{name} is signed by the key {}", quoted(&verified.kid)))
    }
}

fn refusal(name: &str, error: SignatureError) -> Failure {
    let help = match error {
        SignatureError::Unsigned => "do not trust it; its owner can sign it with `card sign`",
        SignatureError::Uncovered(_) => "do not trust it: anyone could have added that field",
        _ => {
            "do not trust it; check that these are the signer's keys, and that nothing edits the card after signing"
        }
    };
    Failure::card(format!("{name}: {error}"), help)
}
