//! `card sign`

use a2a_card_core::rules::RuleSet;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::sign::{SignatureError, SigningKey, sign_json};
use clap::Args;

use super::flags::{HeaderFlags, Limits, Output};
use super::keys::{read_key, signable, warn_of};
use crate::cards::judge::judge;
use crate::io::failure::{Failure, Outcome};
use crate::io::{report, terminal};

/// Sign a card
#[derive(Args)]
pub struct Sign {
    /// An A2A 1.0 card: a file, `-` or a URL
    input: String,
    /// The private key's file: a JWK, or PKCS#8 PEM
    #[arg(long, required_unless_present = "key_env", allow_hyphen_values = true)]
    key: Option<String>,
    /// The name of an environment variable that holds the key instead
    #[arg(long, value_name = "NAME", conflicts_with = "key", allow_hyphen_values = true)]
    key_env: Option<String>,
    /// The key id to sign with; by default the key's own, or else its thumbprint
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    headers: HeaderFlags,
}

impl Sign {
    pub fn run(self) -> Outcome {
        let mut key = read_key(self.key.as_deref(), self.key_env.as_deref(), SigningKey::parse)?;
        if let Some(kid) = &self.kid {
            key = key.with_kid(kid);
        }
        let document = self.headers.load(&self.input)?;
        let card = signable(&document)?;
        let (signatures, coverage) = sign_json(card, &key).map_err(refusal)?;
        let mut card = card.clone();
        card.set("signatures", signatures);

        // Judged with its signatures, which count towards its size.
        let text = self.output.text(&card);
        drop(card);
        let signed = document.derived("signed", &text);
        let options = self.limits.options(&signed);
        report::enforce(&signed, &judge(&signed.root, Some(RuleSet::V1_0), options))?;

        self.output.write(&text)?;
        let forms = if coverage.outside_sdk_form.is_empty() {
            ""
        } else {
            ", in the spec's form and the SDKs'"
        };
        terminal::status(
            "Signed",
            &format!("{} with the key {}{forms}", document.name, quoted(key.kid())),
        );
        warn_of(&coverage);
        Ok(())
    }
}

fn refusal(error: SignatureError) -> Failure {
    let help = match error {
        SignatureError::TooManySignatures(_) => "remove those of retired keys from `signatures`",
        SignatureError::Uncovered(_) => "run `card convert --to 1.0`, and sign the result",
        SignatureError::Key(_) => "pass `--kid`",
        _ => "correct that, and sign again",
    };
    Failure::card(error, help)
}
