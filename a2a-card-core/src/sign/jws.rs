//! Makes and checks RFC 7515 signatures with the card as detached payload.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64URL;
use serde_json::{Value, json};
use sha2::{Digest as _, Sha256};

use super::anonymous::open_requirement;
use super::coverage::Coverage;
use super::error::SignatureError;
use super::keys::{KeySet, SigningKey};
use super::payload::Payloads;
use crate::json::{self, Node};
use crate::rules::finding::quoted;
use crate::rules::v1_0::SIGNATURES;

/// Each try hashes the whole card, so a card may not ask for any number of them.
const MOST_TRIES: usize = 32;

/// The header parameter that binds a signature of either form to the spec's form.
const SPEC_DIGEST: &str = "specSha256";

/// A header that is longer is not read.
const LONGEST_HEADER: usize = 64 * 1024;

/// A signature that verified.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The id of the key that made it.
    pub kid: String,
    /// The values that the signature does not cover. `outside_sdk_form` is empty for a signature
    /// from [`AgentCard::sign`](crate::model::AgentCard::sign).
    pub coverage: Coverage,
}

/// The card's new `signatures` list. `jku` is where the key set is published.
pub fn sign_json(
    card: &Node,
    key: &SigningKey,
    jku: Option<&str>,
) -> Result<(Node, Coverage), SignatureError> {
    let Payloads { spec, sdk, coverage } = Payloads::of(card.clone())?;
    let is_ours =
        |signature: &Node| header(signature).is_some_and(|header| header["kid"] == key.kid());
    let old = card.items_at(SIGNATURES.key).iter().filter(|old| !is_ours(old));
    let mut kept: Vec<_> = old.take(MOST_TRIES).cloned().collect();

    let algorithm = key.key.algorithm().name();
    // The JS SDK insists on `typ`.
    let mut header =
        json!({"alg": algorithm, "kid": key.kid(), SPEC_DIGEST: digest(&spec), "typ": "JOSE"});
    if let Some(url) = jku {
        header["jku"] = url.into();
        // So that the bytes do not depend on whether serde_json keeps the order of keys.
        header.sort_all_objects();
    }
    let protected = BASE64URL.encode(header.to_string());
    if protected.len() > LONGEST_HEADER {
        return Err(SignatureError::key(
            "the key's id or URL is too long to verify; give it a short one",
        ));
    }
    for payload in distinct(&spec, &sdk) {
        let signature =
            key.key.sign(format!("{protected}.{}", BASE64URL.encode(payload)).as_bytes());
        let signature = json!({"protected": protected, "signature": BASE64URL.encode(signature)});
        kept.push(Node::from(&signature));
    }
    if kept.len() > MOST_TRIES {
        return Err(SignatureError::TooManySignatures(MOST_TRIES));
    }
    Ok((json::Value::List(kept).into(), coverage))
}

/// Verifies the card as it was received, with any keys that the model would drop.
pub fn verify_json(card: &Node, keys: &KeySet) -> Result<Verified, SignatureError> {
    let signatures = card.items_at(SIGNATURES.key);
    if signatures.is_empty() {
        return Err(SignatureError::Unsigned);
    }
    if signatures.len() > MOST_TRIES {
        let reason = format!("the card has over {MOST_TRIES} signatures; remove the old ones");
        return Err(SignatureError::Invalid(vec![reason]));
    }
    let Payloads { spec, sdk, mut coverage } = Payloads::of(card.clone())?;
    let spec_digest = digest(&spec);
    let mut reasons = Vec::new();
    let (mut partial, mut known_change) = (None, None);
    for payload in distinct(&spec, &sdk) {
        let (encoded, is_spec_form) = (BASE64URL.encode(payload), payload == spec);
        for signature in signatures {
            let reason = match verify_one(signature, &encoded, keys) {
                Ok((kid, Some(signed))) if signed != spec_digest => {
                    known_change = Some(format!(
                        "the card was changed after {} signed it: an empty value, such as a \
                         security requirement without scopes, was added or removed",
                        quoted(&kid)
                    ));
                    continue;
                }
                Ok((kid, signed)) if is_spec_form || signed.is_some() => {
                    coverage.outside_sdk_form.clear();
                    return Ok(Verified { kid, coverage });
                }
                Ok((kid, _)) => {
                    partial.get_or_insert(kid);
                    continue;
                }
                Err(reason) => reason,
            };
            if !reasons.contains(&reason) {
                reasons.push(reason);
            }
        }
    }
    // A signature that cannot see a change does not outvote one that does.
    if let Some(change) = known_change {
        return Err(SignatureError::Invalid(vec![change]));
    }
    let kid = partial.ok_or(SignatureError::Invalid(reasons))?;
    match open_requirement(card) {
        None => Ok(Verified { kid, coverage }),
        Some(pointer) => Err(SignatureError::Invalid(vec![format!(
            "the signature of {} does not cover the empty requirement at {pointer}, which lets \
             anyone in and which anyone could have added",
            quoted(&kid)
        )])),
    }
}

/// The signer's `kid` and its digest of the spec's form, or why the signature does not count.
fn verify_one(
    signature: &Node,
    payload: &str,
    keys: &KeySet,
) -> Result<(String, Option<String>), String> {
    let header =
        header(signature).ok_or("a `protected` header is not base64url JSON of 64 KiB at most")?;
    let (Some(algorithm), Some(kid)) = (header["alg"].as_str(), header["kid"].as_str()) else {
        return Err("a `protected` header lacks `alg` or `kid`".into());
    };
    if header.get("crit").is_some() {
        return Err(format!("the signature of {} needs `crit` extensions", quoted(kid)));
    }
    let bytes = decoded(signature, "signature").ok_or("a `signature` is not base64url")?;
    let message = format!("{}.{payload}", signature.text_at("protected").unwrap_or_default());
    let mut reason = format!("no given key has the kid {}", quoted(kid));
    for key in keys.candidates(kid) {
        reason = if key.algorithm() != algorithm {
            format!("the key {} is for {}, not {}", quoted(kid), key.algorithm(), quoted(algorithm))
        } else if key.verifies(message.as_bytes(), &bytes) {
            return Ok((kid.to_owned(), header[SPEC_DIGEST].as_str().map(String::from)));
        } else {
            format!("the card was changed after {} signed it, or that is another key", quoted(kid))
        };
    }
    Err(reason)
}

fn digest(payload: &str) -> String {
    BASE64URL.encode(Sha256::digest(payload))
}

fn distinct<'a>(spec: &'a str, sdk: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::once(spec).chain((sdk != spec).then_some(sdk))
}

fn decoded(signature: &Node, key: &str) -> Option<Vec<u8>> {
    BASE64URL.decode(signature.text_at(key).filter(|text| text.len() <= LONGEST_HEADER)?).ok()
}

fn header(signature: &Node) -> Option<Value> {
    serde_json::from_slice(&decoded(signature, "protected")?).ok()
}
