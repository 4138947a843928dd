//! `card keygen`

use std::io::ErrorKind;
use std::path::PathBuf;

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::sign::{Algorithm, SigningKey};
use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum};

use crate::io::bytes::read_file;
use crate::io::document::Document;
use crate::io::failure::{Failure, Outcome};
use crate::io::paths::shown;
use crate::io::{files, terminal};

/// Make a signing key, and the JWK Set that verifies it
#[derive(Args)]
pub struct Keygen {
    /// The signature algorithm
    #[arg(long, default_value = "ES256", ignore_case = true)]
    alg: Alg,
    /// The id that verifiers look the key up by
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    kid: String,
    /// The new private key's file; never overwritten
    #[arg(long, value_name = "KEY")]
    out: PathBuf,
    /// The public JWK Set; the key is added to one that exists
    #[arg(long, value_name = "JWKS", default_value = "-")]
    jwks: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Alg {
    #[value(name = "ES256")]
    Es256,
    #[value(name = "EdDSA")]
    EdDsa,
}

impl Keygen {
    pub fn run(self) -> Outcome {
        if files::is_stream(&self.out) || files::is_same(&self.out, &self.jwks) {
            return Err(never_published());
        }
        let algorithm = match self.alg {
            Alg::Es256 => Algorithm::Es256,
            Alg::EdDsa => Algorithm::EdDsa,
        };
        let key = SigningKey::generate(algorithm, &self.kid)
            .map_err(|error| Failure::unable(error, "try again"))?;
        // Another `keygen` must not read the set before this key is in it.
        let _lock = files::lock(&self.jwks)?;
        let set = self.set_with(&key)?;

        files::create_private(&self.out, &(key.__private_jwk() + "\n")).map_err(
            |error| match error.kind() {
                ErrorKind::AlreadyExists => {
                    let message =
                        format!("{} exists, and a key is never overwritten", self.out.display());
                    Failure::unable(message, "give `--out` another path")
                }
                _ => Failure::file("write", &self.out, &error),
            },
        )?;
        // A key that nobody can verify would only block the next try.
        self.publish(&set.to_indented()).inspect_err(|_| drop(std::fs::remove_file(&self.out)))?;
        terminal::status(
            "Wrote",
            &format!("{} (private: keep it out of version control)", self.out.display()),
        );
        Ok(())
    }

    fn publish(&self, set: &str) -> Outcome {
        if files::is_stream(&self.jwks) {
            return files::write_json(&self.jwks, set);
        }
        // Asked again now that the key exists: a file system may fold case.
        if files::is_same(&self.out, &self.jwks) {
            return Err(never_published());
        }
        files::rewrite(&self.jwks, set)?;
        terminal::status("Wrote", &shown(&self.jwks));
        Ok(())
    }

    /// The keys that are published already stay, so that cards they signed still verify.
    fn set_with(&self, key: &SigningKey) -> Outcome<Node> {
        let new = Document::new("the new key", key.public_jwks().as_bytes());
        if files::is_stream(&self.jwks) || !self.jwks.is_file() {
            return new.json().cloned();
        }
        let name = self.jwks.display().to_string();
        let old = Document::new(&name, &read_file(&self.jwks)?).root.ok();
        let is_list = |keys: &Node| matches!(keys.value, Value::List(_));
        let Some(mut set) = old.filter(|set| set.get("keys").is_some_and(is_list)) else {
            return Err(Failure::unable(
                format!("{name} exists and is no JWK Set"),
                "give `--jwks` another path",
            ));
        };
        if set.items_at("keys").iter().any(|old| old.text_at("kid") == Some(&self.kid)) {
            let message = format!("{name} already has a key {}", quoted(&self.kid));
            return Err(Failure::unable(message, "give the new key another `--kid`"));
        }
        set.set("keys", [set.items_at("keys"), new.json()?.items_at("keys")].concat().into());
        Ok(set)
    }
}

fn never_published() -> Failure {
    Failure::unable("a private key is never printed or published", "give `--out` a file of its own")
}
