//! `card sign` and `card verify`

use std::path::Path;

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::DUPLICATE_KEY;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::{self, Options, RuleSet, recognize};
use a2a_card_core::sign::{Coverage, KeySet, SignatureError, SigningKey, sign_json, verify_json};
use clap::Args;

use crate::failure::{Failure, Outcome};
use crate::files::Output;
use crate::input::{Document, decode, read_file};
use crate::terminal;
use crate::validate::{self, Limits};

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
    /// The key's id, if it is PEM or should go by another
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

/// Check that a trusted key signed a card
#[derive(Args)]
pub struct Verify {
    /// An A2A 1.0 card: a file, `-` or a URL
    input: String,
    /// The file of trusted keys: a JWK Set, a JWK, or a public key in PEM
    #[arg(long, required_unless_present = "jwks_env", allow_hyphen_values = true)]
    jwks: Option<String>,
    /// The name of an environment variable that holds the keys instead
    #[arg(long, value_name = "NAME", conflicts_with = "jwks", allow_hyphen_values = true)]
    jwks_env: Option<String>,
}

impl Sign {
    pub fn run(self) -> Outcome {
        let mut key = read_key(self.key.as_deref(), self.key_env.as_deref(), SigningKey::parse)?;
        if let Some(kid) = &self.kid {
            key = key.with_kid(kid);
        }
        let document = Document::load(&self.input)?;
        let mut card = signable(&document)?.clone();
        let (signatures, coverage) = sign_json(&(&card).into(), &key).map_err(refusal)?;
        card.set("signatures", (&signatures).into());

        // Judged with its signatures, which count towards its size.
        let text = self.output.text(&card);
        let signed = Document::new(&format!("{} (signed)", document.name), text.as_bytes());
        let options = Options { local: document.is_local, ..self.limits.options(&signed) };
        validate::enforce(&signed, validate::judge(&signed, Some(RuleSet::V1_0), &options))?;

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
        self.output.write(&text)
    }
}

impl Verify {
    pub fn run(self) -> Outcome {
        let keys = read_key(self.jwks.as_deref(), self.jwks_env.as_deref(), KeySet::parse)?;
        let document = Document::load(&self.input)?;
        let verified = verify_json(&signable(&document)?.into(), &keys).map_err(refusal)?;
        warn_of(&verified.coverage);
        terminal::line(&format!("{} is signed by the key {}", document.name, quoted(&verified.kid)))
    }
}

/// A card whose payload is what every reader sees in it.
fn signable(document: &Document) -> Outcome<&Node> {
    let card = document.card()?;
    if recognize::card_version(card) == RuleSet::V0_3 {
        let message = format!(
            "{} is an A2A 0.3 card, whose `url` a 1.0 signature would not cover",
            document.name
        );
        return Err(Failure::card(message, "run `card convert --to 1.0`, and sign the result"));
    }
    let mut findings = rules::check(card, RuleSet::V1_0, &Options::default());
    findings.retain(|finding| finding.rule == DUPLICATE_KEY.id);
    validate::enforce(document, findings)?;
    Ok(card)
}

fn read_key<Key>(
    file: Option<&str>,
    variable: Option<&str>,
    parse: fn(&str) -> Result<Key, SignatureError>,
) -> Outcome<Key> {
    let source = file.or(variable).unwrap_or_default();
    // An error about a missing file of this name would print the key.
    if source.contains("-----") || source.contains('{') {
        let help = "give the key's path, or the name of the variable without `$`";
        return Err(Failure::unable("a key does not belong on the command line", help));
    }
    let text = match file {
        Some(path) => decode(&read_file(Path::new(path))?).0,
        None => std::env::var(source).map_err(|_| {
            Failure::unable(
                format!("the environment variable {source} holds no text"),
                "set it to the key",
            )
        })?,
    };
    parse(&text).map_err(|error| Failure::unable(format!("cannot use the key in {source}"), error))
}

fn refusal(error: SignatureError) -> Failure {
    let help = match error {
        SignatureError::Unsigned => "do not trust it; its owner can sign it with `card sign`",
        _ => {
            "do not trust it; check that these are the signer's keys, and that nothing edits the card after signing"
        }
    };
    Failure::card(error, help)
}

fn warn_of(coverage: &Coverage) {
    for pointer in &coverage.outside_sdk_form {
        terminal::warning(&format!(
            "the SDK form of the signature does not cover the empty value at {pointer}"
        ));
    }
    for pointer in &coverage.outside_both_forms {
        terminal::warning(&format!("no signature covers {pointer}, which A2A 1.0 does not define"));
    }
}
