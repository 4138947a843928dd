//! Keys to and from their RFC 7517 form.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64URL;
use serde_json::{Value, json};
use sha2::Digest as _;

use super::algorithm::{Algorithm, PrivateKey, PublicKey};
use super::error::SignatureError;

pub(super) fn read_public(jwk: &Value) -> Option<PublicKey> {
    let key = match (jwk["kty"].as_str()?, jwk["crv"].as_str()) {
        ("EC", Some("P-256")) => {
            const UNCOMPRESSED: u8 = 4;
            let point = [vec![UNCOMPRESSED], bytes(jwk, "x")?, bytes(jwk, "y")?].concat();
            PublicKey::P256(p256::ecdsa::VerifyingKey::from_sec1_bytes(&point).ok()?)
        }
        ("OKP", Some("Ed25519")) => {
            PublicKey::Ed25519(bytes(jwk, "x")?.as_slice().try_into().ok()?)
        }
        ("RSA", _) => {
            let number = |key| Some(rsa::BoxedUint::from_be_slice_vartime(&bytes(jwk, key)?));
            PublicKey::from_rsa(rsa::PublicKey::new(number("n")?, number("e")?).ok()?)?
        }
        _ => return None,
    };
    // RFC 9864 names EdDSA on this curve `Ed25519`.
    let fits = |alg: &Value| alg == key.algorithm() || (alg == "Ed25519" && jwk["crv"] == *alg);
    let is_for_signing = jwk.get("use").is_none_or(|purpose| purpose == "sig");
    (jwk.get("alg").is_none_or(fits) && is_for_signing).then_some(key)
}

pub(super) fn read_private(jwk: &Value) -> Result<PrivateKey, SignatureError> {
    let Some(secret) = bytes(jwk, "d") else {
        return Err(SignatureError::key(
            "this is no private key; give the file that `card keygen --out` wrote, not the JWK Set",
        ));
    };
    let public = read_public(jwk);
    let algorithm = match public {
        Some(PublicKey::P256(_)) => Algorithm::Es256,
        Some(PublicKey::Ed25519(_)) => Algorithm::EdDsa,
        _ => {
            return Err(SignatureError::key(
                "only P-256 and Ed25519 keys can sign; make one with `card keygen`",
            ));
        }
    };
    PrivateKey::from_secret(algorithm, &secret)
        .filter(|key| Some(key.public()) == public)
        .ok_or(SignatureError::key("the key is damaged: its private and public parts do not match"))
}

/// The members that RFC 7638 hashes, in its order.
fn public_members(key: &PrivateKey) -> Value {
    match key {
        PrivateKey::P256(key) => {
            let point = key.verifying_key().to_sec1_point(false);
            let (x, y) = point.as_bytes()[1..].split_at(32);
            json!({"crv": "P-256", "kty": "EC", "x": BASE64URL.encode(x), "y": BASE64URL.encode(y)})
        }
        PrivateKey::Ed25519(key) => {
            json!({"crv": "Ed25519", "kty": "OKP", "x": BASE64URL.encode(key.verifying_key())})
        }
    }
}

pub(super) fn thumbprint(key: &PrivateKey) -> String {
    BASE64URL.encode(sha2::Sha256::digest(public_members(key).to_string()))
}

pub(super) fn write_public(key: &PrivateKey, kid: &str) -> Value {
    let mut jwk = public_members(key);
    jwk["alg"] = key.public().algorithm().into();
    jwk["kid"] = kid.into();
    jwk["use"] = "sig".into();
    jwk
}

pub(super) fn write_private(key: &PrivateKey, kid: &str) -> Value {
    let mut jwk = write_public(key, kid);
    jwk["d"] = match key {
        PrivateKey::P256(key) => BASE64URL.encode(key.to_bytes()).into(),
        PrivateKey::Ed25519(key) => BASE64URL.encode(key.to_bytes()).into(),
    };
    jwk
}

fn bytes(jwk: &Value, key: &str) -> Option<Vec<u8>> {
    BASE64URL.decode(jwk[key].as_str()?).ok()
}
