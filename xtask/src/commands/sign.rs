//! `card sign`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use a2a_card_core::rules::RuleSet;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::secret;
use a2a_card_core::sign::{Coverage, SignatureError, SigningKey, sign_json};
use a2a_card_core::url::Url;
use clap::Args;

use super::flags::{HeaderFlags, Inputs, Limits, Output};
use super::keys::{read_key, signable, warn_of};
use crate::cards::duplicates::Agents;
use crate::cards::judge::judge;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome};
use crate::io::paths::shown;
use crate::io::{files, folder, report, terminal};
use crate::project::agent::slug;
use crate::project::settings::file_name;

/// Sign cards
#[derive(Args)]
pub struct Sign {
    #[command(flatten)]
    inputs: Inputs,
    /// The private key's file: a JWK, or PKCS#8 PEM
    #[arg(long, required_unless_present = "key_env", allow_hyphen_values = true)]
    key: Option<String>,
    /// The name of an environment variable that holds the key instead
    #[arg(long, value_name = "NAME", conflicts_with = "key", allow_hyphen_values = true)]
    key_env: Option<String>,
    /// The key id to sign with; by default the key's own, or else its thumbprint
    #[arg(long, value_name = "ID")]
    kid: Option<String>,
    /// Where the key set is published, for verifiers that fetch it. It goes into each signature
    #[arg(long, value_name = "URL", value_parser = key_set_url)]
    jku: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    headers: HeaderFlags,
}

/// RFC 7515 requires TLS.
fn key_set_url(text: &str) -> Result<String, &'static str> {
    let is_https = Url::parse(text).is_ok_and(|url| url.is_https());
    is_https.then(|| text.into()).ok_or("give an `https://` URL")
}

struct Signed {
    input: String,
    path: PathBuf,
    text: String,
    coverage: Coverage,
}

impl Sign {
    pub fn run(self) -> Outcome {
        if self.jku.as_deref().is_some_and(|url| !secret::find(url).is_empty()) {
            let help = "publish the key set where anyone can read it: it holds only public keys";
            return Err(Failure::unable(
                "`--jku` holds credentials, and would go on the card",
                help,
            ));
        }
        let mut key = read_key(self.key.as_deref(), self.key_env.as_deref(), SigningKey::parse)?;
        if let Some(kid) = &self.kid {
            key = key.with_kid(kid);
        }
        let inputs = self.inputs.each()?;
        let folder = folder::to_write(&self.output.out, self.inputs.may_be_several());
        if folder.is_none() && inputs.len() > 1 {
            let message = format!("there are {} cards to sign", inputs.len());
            return Err(Failure::unable(message, "give `--out` a folder, such as `signed/`"));
        }
        let headers = self.headers.for_inputs(&inputs)?;
        let (mut all, mut agents) = (Vec::new(), Agents::default());
        terminal::each(&inputs, |input| {
            all.push(self.sign(&Document::load(input, &headers)?, &key, folder, &mut agents)?);
            Ok(())
        })?;

        check_paths(&all)?;
        for Signed { input, path, text, coverage } in &all {
            files::write_json(path, text)?;
            let is_twice = !coverage.outside_sdk_form.is_empty();
            let forms = if is_twice { ", in the spec's form and the SDKs'" } else { "" };
            terminal::status(
                "Signed",
                &format!("{input} with the key {}{forms}", quoted(key.kid())),
            );
            warn_of(input, coverage);
        }
        if let Some(folder) = folder.filter(|_| self.inputs.may_be_several()) {
            let written = Vec::from_iter(all.iter().map(|signed| signed.path.as_path()));
            for path in folder::left_over(folder, &written, false) {
                terminal::warning(&format!(
                    "{} is no card of these inputs; delete it if its agent is gone",
                    shown(&path)
                ));
            }
        }
        Ok(())
    }

    fn sign(
        &self,
        document: &Document,
        key: &SigningKey,
        folder: Option<&Path>,
        agents: &mut Agents,
    ) -> Outcome<Signed> {
        let (card, input) = (signable(document)?, document.name.clone());
        let allow = &self.limits.allowed.allow;
        report::aside(
            document,
            Vec::from_iter(agents.add(card, &input, document.is_extended, allow)),
        );
        let path = match folder {
            Some(folder) => folder.join(file_name(
                &slug(card.text_at("name").unwrap_or_default()),
                document.is_extended,
            )),
            None => self.output.out.clone(),
        };
        let (signatures, coverage) =
            sign_json(card, key, self.jku.as_deref()).map_err(|error| refusal(&input, error))?;
        let mut card = card.clone();
        card.set("signatures", signatures);

        // Judged with its signatures, which count towards its size.
        let text = self.output.text(&card);
        drop(card);
        let signed = document.derived("signed", &text);
        let options = self.limits.options(&signed);
        report::enforce(&signed, &judge(&signed.root, Some(RuleSet::V1_0), options))?;
        Ok(Signed { input, path, text, coverage })
    }
}

/// Before any is written.
fn check_paths(all: &[Signed]) -> Outcome {
    let mut owners = HashMap::new();
    for Signed { input, path, .. } in all {
        files::check_replaceable(path)?;
        if let Some(other) = owners.insert(files::target(path)?, input) {
            let message = format!("{other} and {input} would both be written to {}", shown(path));
            return Err(Failure::unable(
                message,
                "give each agent its own name, or sign them apart",
            ));
        }
    }
    Ok(())
}

fn refusal(card: &str, error: SignatureError) -> Failure {
    let help = match error {
        SignatureError::TooManySignatures(_) => "remove those of retired keys from `signatures`",
        SignatureError::Uncovered(_) => "run `card convert --to 1.0`, and sign the result",
        SignatureError::Key(_) => "pass `--kid`",
        _ => "correct that, and sign again",
    };
    Failure::card(format!("{card}: {error}"), help)
}
