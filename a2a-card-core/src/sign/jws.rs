//! Makes and checks RFC 7515 signatures with the card as detached payload.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64URL;
use serde_json::{Value, json};

use super::error::SignatureError;
use super::keys::{KeySet, SigningKey};
use super::payload::{Coverage, Payloads};
use crate::rules::finding::quoted;

/// Each try hashes the whole card, so a card may not ask for any number of them.
const MOST_TRIES: usize = 32;

/// A signature that verified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The id of the key that made it.
    pub kid: String,
    /// What it leaves out. `outside_sdk_form` is empty if the spec's form verified.
    pub coverage: Coverage,
}

/// The card's new `signatures` list.
pub fn sign_json(card: &Value, key: &SigningKey) -> Result<(Value, Coverage), SignatureError> {
    let Payloads { spec, sdk, coverage } = Payloads::of(card)?;
    let is_ours =
        |signature: &Value| header(signature).is_some_and(|header| header["kid"] == key.kid());
    let mut kept: Vec<_> = signatures(card).iter().filter(|old| !is_ours(old)).cloned().collect();

    // The JS SDK insists on `typ`.
    let header = json!({"alg": key.key.algorithm().name(), "kid": key.kid(), "typ": "JOSE"});
    let protected = BASE64URL.encode(header.to_string());
    for payload in distinct(&spec, &sdk) {
        let signature =
            key.key.sign(format!("{protected}.{}", BASE64URL.encode(payload)).as_bytes());
        kept.push(json!({"protected": protected, "signature": BASE64URL.encode(signature)}));
    }
    Ok((kept.into(), coverage))
}

/// Verifies the card as it was received, with any keys that the model would drop.
pub fn verify_json(card: &Value, keys: &KeySet) -> Result<Verified, SignatureError> {
    let signatures = signatures(card);
    if signatures.is_empty() {
        return Err(SignatureError::Unsigned);
    }
    if signatures.len() > MOST_TRIES {
        let reason = format!("the card has over {MOST_TRIES} signatures; remove the old ones");
        return Err(SignatureError::Invalid(vec![reason]));
    }
    let Payloads { spec, sdk, mut coverage } = Payloads::of(card)?;
    let mut reasons = Vec::new();
    // The spec's form first, as it covers more.
    for payload in distinct(&spec, &sdk) {
        let encoded = BASE64URL.encode(payload);
        for signature in signatures {
            match verify_one(signature, &encoded, keys) {
                Ok(kid) => {
                    if payload == spec {
                        coverage.outside_sdk_form.clear();
                    }
                    return Ok(Verified { kid, coverage });
                }
                Err(reason) if !reasons.contains(&reason) => reasons.push(reason),
                Err(_) => {}
            }
        }
    }
    Err(SignatureError::Invalid(reasons))
}

/// The signer's `kid`, or why the signature does not count.
fn verify_one(signature: &Value, payload: &str, keys: &KeySet) -> Result<String, String> {
    let header = header(signature).ok_or("a `protected` header is not base64url JSON")?;
    let (Some(algorithm), Some(kid)) = (header["alg"].as_str(), header["kid"].as_str()) else {
        return Err("a `protected` header lacks `alg` or `kid`".into());
    };
    if header.get("crit").is_some() {
        return Err(format!("the signature of {} needs `crit` extensions", quoted(kid)));
    }
    let bytes = decoded(signature, "signature").ok_or("a `signature` is not base64url")?;
    let message = format!("{}.{payload}", signature["protected"].as_str().unwrap_or_default());
    let mut reason = format!("no given key has the kid {}", quoted(kid));
    for key in keys.candidates(kid) {
        reason = if key.algorithm() != algorithm {
            format!("the key {} is for {}, not {}", quoted(kid), key.algorithm(), quoted(algorithm))
        } else if key.verifies(message.as_bytes(), &bytes) {
            return Ok(kid.to_owned());
        } else {
            format!("the card was changed after {} signed it, or that is another key", quoted(kid))
        };
    }
    Err(reason)
}

fn distinct<'a>(spec: &'a str, sdk: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::once(spec).chain((sdk != spec).then_some(sdk))
}

fn signatures(card: &Value) -> &[Value] {
    card["signatures"].as_array().map_or(&[], Vec::as_slice)
}

fn decoded(signature: &Value, key: &str) -> Option<Vec<u8>> {
    BASE64URL.decode(signature[key].as_str()?).ok()
}

fn header(signature: &Value) -> Option<Value> {
    serde_json::from_slice(&decoded(signature, "protected")?).ok()
}
