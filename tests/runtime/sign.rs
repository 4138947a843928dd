use a2a_card::{AgentCard, Algorithm, KeySet, SignatureError, SigningKey};
use a2a_card_core::sign::Payloads;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64URL, Engine};
use serde_json::{Value, json};

use crate::{CARD, broken_rules};

/// The example key of RFC 8037, appendix A.
const RFC_KEY: &str = r#"{"kty": "OKP", "crv": "Ed25519",
    "d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A",
    "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}"#;

fn pair(algorithm: Algorithm, kid: &str) -> (SigningKey, KeySet) {
    let key = SigningKey::generate(algorithm, kid).unwrap();
    let keys = KeySet::parse(&key.public_jwks()).unwrap();
    (key, keys)
}

fn signed(key: &SigningKey) -> AgentCard {
    let mut card = CARD.at("https://b.example").unwrap();
    card.sign(key).unwrap();
    card
}

fn reason(card: &AgentCard, keys: &KeySet) -> String {
    card.verify(keys).unwrap_err().to_string()
}

#[test]
fn a_signature_holds_until_the_card_is_edited() {
    for algorithm in [Algorithm::Es256, Algorithm::EdDsa] {
        let (key, keys) = pair(algorithm, "one");
        let mut card = signed(&key);
        assert_eq!(card.verify(&keys).unwrap().kid, "one");
        assert!(reason(&card, &pair(algorithm, "one").1).contains("another key"));
        assert!(
            reason(&card, &pair(algorithm, "two").1).contains("no given key has the kid `one`")
        );
        card.skills[0].tags.push("more".into());
        assert!(reason(&card, &keys).contains("changed after"));
        assert_eq!(CARD.model().verify(&keys), Err(SignatureError::Unsigned));
    }
}

#[test]
fn the_two_forms_follow_the_spec_and_the_sdks() {
    let payloads = Payloads::of(&json!({
        "name": "é\n", "description": "", "iconUrl": "", "provider": null, "pricing": 1,
        "supportedInterfaces": [{"url": "u", "tenant": ""}],
        "capabilities": {"streaming": false, "extensions": [
            {"uri": "x", "required": false, "params": {"b": [1.0, null, 1e21], "a": {}}},
        ]},
        "securitySchemes": {},
        "securityRequirements": [{"schemes": {"key": {"list": []}}}],
        "signatures": [{"protected": "p"}],
    }))
    .unwrap();
    let spec = r#"{"capabilities":{"extensions":[{"params":{"a":{},"b":[1,null,1e+21]},"uri":"x"}],"streaming":false},"description":"","iconUrl":"","name":"é\n","securityRequirements":[{"schemes":{"key":{}}}],"supportedInterfaces":[{"url":"u"}]}"#;
    let sdk = r#"{"capabilities":{"extensions":[{"params":{"b":[1,1e+21]},"uri":"x"}],"streaming":false},"name":"é\n","supportedInterfaces":[{"url":"u"}]}"#;
    assert_eq!([payloads.spec, payloads.sdk], [spec, sdk]);
    assert_eq!(payloads.coverage.outside_both_forms, ["/pricing"]);
    assert_eq!(payloads.coverage.outside_sdk_form.len(), 5);
}

#[test]
fn an_empty_value_can_be_neither_added_nor_removed() {
    let (key, keys) = pair(Algorithm::Es256, "one");
    let edits: [fn(&mut AgentCard); 5] = [
        |card| card.security_requirements.push(Default::default()),
        |card| card.security_requirements.truncate(1),
        |card| card.skills[0].security_requirements.truncate(1),
        |card| card.skills[0].tags.push(String::new()),
        |card| drop(card.security_schemes.remove("branch")),
    ];
    for kept in [0..1, 1..2, 0..2] {
        let mut card = signed(&key);
        card.signatures = card.signatures[kept].to_vec();
        assert!(card.verify(&keys).unwrap().coverage.outside_sdk_form.is_empty());
        for edit in edits {
            let mut edited = card.clone();
            edit(&mut edited);
            assert!(reason(&edited, &keys).contains("changed after"));
        }
    }
}

#[test]
fn a_card_never_gets_more_signatures_than_are_verified() {
    let mut card = CARD.model();
    let (last, keys) = pair(Algorithm::EdDsa, "last");
    for index in 0..15 {
        card.sign(&last.clone().with_kid(&index.to_string())).unwrap();
    }
    card.sign(&last).unwrap();
    assert_eq!(card.sign(&last.with_kid("more")), Err(SignatureError::TooManySignatures(32)));
    assert_eq!(card.verify(&keys).unwrap().kid, "last");
}

#[test]
fn only_integers_past_two_to_the_53_are_called_rounded() {
    let params =
        json!({"n": [1_u64 << 53, (1_u64 << 53) + 1, -(1_i64 << 60), 1e30, "9007199254740993"]});
    let card = json!({"capabilities": {"extensions": [{"uri": "x", "params": params}]}});
    let rounded = Payloads::of(&card).unwrap().coverage.rounded_integers;
    assert_eq!(rounded, [1, 2].map(|index| format!("/capabilities/extensions/0/params/n/{index}")));
}

#[test]
fn signing_again_replaces_only_that_kid() {
    let [(one, ones), (two, twos), (new, news)] =
        ["one", "two", "one"].map(|kid| pair(Algorithm::EdDsa, kid));
    let mut card = signed(&one);
    card.sign(&two).unwrap();
    card.sign(&new).unwrap();
    assert_eq!(card.signatures.len(), 4);
    assert_eq!([&ones, &twos, &news].map(|keys| card.verify(keys).is_ok()), [false, true, true]);
}

#[test]
fn only_the_algorithm_of_the_key_counts() {
    let (key, keys) = pair(Algorithm::Es256, "one");
    for (header, expected) in [
        (json!({"alg": "none", "kid": "one"}), "is for ES256, not `none`"),
        (json!({"alg": "HS256", "kid": "one"}), "is for ES256, not `HS256`"),
        (json!({"alg": "EdDSA", "kid": "one"}), "is for ES256, not `EdDSA`"),
        (json!({"alg": "ES256", "kid": "far", "jku": "https://keys.invalid"}), "no given key"),
        (json!({"alg": "ES256", "kid": "one", "crit": ["b64"]}), "`crit`"),
        (json!([]), "lacks `alg` or `kid`"),
    ] {
        let mut card = signed(&key);
        for signature in &mut card.signatures {
            signature.protected = BASE64URL.encode(header.to_string());
        }
        assert!(reason(&card, &keys).contains(expected), "{}", reason(&card, &keys));
    }
    assert!(KeySet::parse(r#"{"keys": [{"kty": "oct", "kid": "one", "k": "c2VjcmV0"}]}"#).is_err());
}

#[test]
fn signatures_count_towards_the_size() {
    let mut card = CARD.model();
    card.description += &"x".repeat(12_000 - CARD.json().len());
    assert_eq!(card.check(), []);
    card.sign(&pair(Algorithm::EdDsa, "one").0).unwrap();
    assert_eq!(broken_rules(&card), ["card-too-large"]);
}

#[test]
fn a_key_without_a_kid_takes_its_thumbprint_and_never_shows_its_secret() {
    let key = SigningKey::parse(RFC_KEY).unwrap();
    assert_eq!(key.kid(), "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");
    assert!(!format!("{key:?}{}", key.public_jwks()).contains("nWGxne"));
}

#[test]
fn a_bad_key_is_refused_without_being_quoted() {
    let mut mismatched: Value = serde_json::from_str(RFC_KEY).unwrap();
    mismatched["d"] = BASE64URL.encode([7; 32]).into();
    let public = SigningKey::parse(RFC_KEY).unwrap().public_jwks();
    for (text, expected) in [
        (mismatched.to_string().as_str(), "do not match"),
        (&public, "no private key"),
        (&RFC_KEY[..70], "neither PEM nor"),
        ("-----BEGIN EC PARAMETERS-----\nnWGxne", "openssl pkcs8"),
    ] {
        let message = SigningKey::parse(text).unwrap_err().to_string();
        assert!(message.contains(expected) && !message.contains("nWGxne"), "{message}");
    }
}
