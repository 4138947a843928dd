//! Private keys that sign, and public keys that are trusted.

use std::fmt;

use p256::ecdsa::signature::{Signer as _, Verifier as _};
use p256::pkcs8::{DecodePrivateKey as _, DecodePublicKey as _};
use serde_json::{Value, json};

use super::{SignatureError, jwk};

/// An algorithm to sign with. RS256 is verified but not signed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// ECDSA on P-256 with SHA-256.
    Es256,
    /// Ed25519.
    EdDsa,
}

impl Algorithm {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Es256 => "ES256",
            Self::EdDsa => "EdDSA",
        }
    }
}

#[derive(Clone)]
pub(super) enum PrivateKey {
    P256(p256::ecdsa::SigningKey),
    Ed25519(ed25519_dalek::SigningKey),
}

impl PrivateKey {
    pub(super) fn from_secret(algorithm: Algorithm, secret: &[u8]) -> Option<Self> {
        let secret: &[u8; 32] = secret.try_into().ok()?;
        match algorithm {
            Algorithm::Es256 => p256::ecdsa::SigningKey::from_slice(secret).ok().map(Self::P256),
            Algorithm::EdDsa => Some(Self::Ed25519(secret.into())),
        }
    }

    fn from_pem(pem: &str) -> Option<Self> {
        let p256 = p256::ecdsa::SigningKey::from_pkcs8_pem(pem).map(Self::P256);
        p256.or_else(|_| ed25519_dalek::SigningKey::from_pkcs8_pem(pem).map(Self::Ed25519)).ok()
    }

    pub(super) fn public(&self) -> PublicKey {
        match self {
            Self::P256(key) => PublicKey::P256(*key.verifying_key()),
            Self::Ed25519(key) => PublicKey::Ed25519(key.verifying_key()),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PublicKey {
    P256(p256::ecdsa::VerifyingKey),
    Ed25519(ed25519_dalek::VerifyingKey),
    Rsa(rsa::PublicKey),
}

impl PublicKey {
    fn from_pem(pem: &str) -> Option<Self> {
        let p256 = p256::ecdsa::VerifyingKey::from_public_key_pem(pem).map(Self::P256).ok();
        p256.or_else(|| {
            ed25519_dalek::VerifyingKey::from_public_key_pem(pem).map(Self::Ed25519).ok()
        })
        .or_else(|| Self::from_rsa(rsa::PublicKey::from_public_key_pem(pem).ok()?))
    }

    /// RFC 7518 asks for 2,048 bits or more.
    pub(super) fn from_rsa(key: rsa::PublicKey) -> Option<Self> {
        (rsa::traits::PublicKeyParts::size(&key) >= 2048 / 8).then_some(Self::Rsa(key))
    }

    /// The one `alg` that this key verifies.
    pub(super) fn algorithm(&self) -> &'static str {
        match self {
            Self::P256(_) => Algorithm::Es256.name(),
            Self::Ed25519(_) => Algorithm::EdDsa.name(),
            Self::Rsa(_) => "RS256",
        }
    }

    pub(super) fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            Self::P256(key) => p256::ecdsa::Signature::from_slice(signature)
                .is_ok_and(|signature| key.verify(message, &signature).is_ok()),
            Self::Ed25519(key) => ed25519_dalek::Signature::from_slice(signature)
                .is_ok_and(|signature| key.verify_strict(message, &signature).is_ok()),
            Self::Rsa(key) => {
                rsa::pkcs1v15::Signature::try_from(signature).is_ok_and(|signature| {
                    let key = rsa::pkcs1v15::VerifyingKey::<sha2::Sha256>::new(key.clone());
                    key.verify(message, &signature).is_ok()
                })
            }
        }
    }
}

/// A private key and its id. `Debug` shows only the id.
#[derive(Clone)]
pub struct SigningKey {
    kid: String,
    key: PrivateKey,
}

impl SigningKey {
    /// A new random key.
    ///
    /// # Errors
    ///
    /// If the operating system gives no random bytes.
    pub fn generate(algorithm: Algorithm, kid: &str) -> Result<Self, SignatureError> {
        loop {
            let mut secret = [0; 32];
            getrandom::fill(&mut secret)
                .map_err(|error| SignatureError::Key(format!("no random bytes: {error}")))?;
            // One draw in 2^32 is outside the range of P-256.
            if let Some(key) = PrivateKey::from_secret(algorithm, &secret) {
                return Ok(Self { kid: kid.to_owned(), key });
            }
        }
    }

    /// Reads a private JWK, or PKCS#8 PEM, for P-256 or Ed25519.
    /// A key that names no `kid` takes its RFC 7638 thumbprint.
    ///
    /// # Errors
    ///
    /// If the text is neither, or the key is public, encrypted or of another kind.
    pub fn parse(text: &str) -> Result<Self, SignatureError> {
        let (key, kid) = if is_pem(text) {
            let key = PrivateKey::from_pem(text.trim()).ok_or(SignatureError::key(
                "this PEM is no unencrypted PKCS#8 private key for P-256 or Ed25519; convert it \
                 with `openssl pkcs8 -topk8 -nocrypt`, or make a key with `card keygen`",
            ))?;
            (key, None)
        } else {
            let jwk = parse_json(text)?;
            (jwk::read_private(&jwk)?, jwk["kid"].as_str().map(String::from))
        };
        Ok(Self { kid: kid.unwrap_or_else(|| jwk::thumbprint(&key)), key })
    }

    /// The same key under another id.
    #[must_use]
    pub fn with_kid(self, kid: &str) -> Self {
        Self { kid: kid.to_owned(), ..self }
    }

    /// The id that verifiers look the public key up by.
    #[must_use]
    pub fn kid(&self) -> &str {
        &self.kid
    }

    /// A JWK Set with the public half of this key, to hand to verifiers.
    #[must_use]
    pub fn public_jwks(&self) -> String {
        json!({"keys": [jwk::write_public(&self.key, &self.kid)]}).to_string()
    }

    #[doc(hidden)]
    pub fn __private_jwk(&self) -> String {
        jwk::write_private(&self.key, &self.kid).to_string()
    }

    pub(super) fn algorithm(&self) -> Algorithm {
        match self.key {
            PrivateKey::P256(_) => Algorithm::Es256,
            PrivateKey::Ed25519(_) => Algorithm::EdDsa,
        }
    }

    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        match &self.key {
            PrivateKey::P256(key) => p256::ecdsa::Signature::to_vec(&key.sign(message)),
            PrivateKey::Ed25519(key) => key.sign(message).to_bytes().into(),
        }
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SigningKey").field("kid", &self.kid).finish_non_exhaustive()
    }
}

/// The public keys that a verifier trusts.
#[derive(Clone, Debug)]
pub struct KeySet {
    keys: Vec<(Option<String>, PublicKey)>,
}

impl KeySet {
    /// Reads a JWK Set, one JWK or a public key in PEM. Keys for other algorithms
    /// or uses are passed over. A key without a `kid` is tried for every signature.
    ///
    /// # Errors
    ///
    /// If it holds no key for ES256, EdDSA or RS256.
    pub fn parse(text: &str) -> Result<Self, SignatureError> {
        let mut keys = Vec::new();
        if is_pem(text) {
            keys.extend(PublicKey::from_pem(text.trim()).map(|key| (None, key)));
        } else {
            let set = parse_json(text)?;
            for jwk in set["keys"].as_array().map_or(std::slice::from_ref(&set), Vec::as_slice) {
                let kid = jwk["kid"].as_str().map(String::from);
                keys.extend(jwk::read_public(jwk).map(|key| (kid, key)));
            }
        }
        if keys.is_empty() {
            return Err(SignatureError::key(
                "this holds no public key for ES256, EdDSA or RS256 (2,048 bits or more); give the \
                 signer's JWK Set, as `card keygen --jwks` writes it",
            ));
        }
        Ok(Self { keys })
    }

    pub(super) fn candidates(&self, kid: &str) -> impl Iterator<Item = &PublicKey> {
        let keys =
            self.keys.iter().filter(move |(own, _)| own.as_ref().is_none_or(|own| own == kid));
        keys.map(|(_, key)| key)
    }
}

fn is_pem(text: &str) -> bool {
    text.trim_start().starts_with("-----BEGIN")
}

fn parse_json(text: &str) -> Result<Value, SignatureError> {
    serde_json::from_str(text).map_err(|error| {
        SignatureError::Key(format!("this is neither PEM nor a JSON Web Key ({error})"))
    })
}
