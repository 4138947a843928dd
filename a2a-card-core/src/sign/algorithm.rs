//! The algorithms, and the bare keys that they work with.

use p256::ecdsa::signature::{Signer as _, Verifier as _};
use p256::pkcs8::{DecodePrivateKey as _, DecodePublicKey as _};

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

    pub(super) fn from_pem(pem: &str) -> Option<Self> {
        let p256 = p256::ecdsa::SigningKey::from_pkcs8_pem(pem).map(Self::P256);
        p256.or_else(|_| ed25519_dalek::SigningKey::from_pkcs8_pem(pem).map(Self::Ed25519)).ok()
    }

    pub(super) fn algorithm(&self) -> Algorithm {
        match self {
            Self::P256(_) => Algorithm::Es256,
            Self::Ed25519(_) => Algorithm::EdDsa,
        }
    }

    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        match self {
            Self::P256(key) => p256::ecdsa::Signature::to_vec(&key.sign(message)),
            Self::Ed25519(key) => key.sign(message).to_bytes().into(),
        }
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
    pub(super) fn from_pem(pem: &str) -> Option<Self> {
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
