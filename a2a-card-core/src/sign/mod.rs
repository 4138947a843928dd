//! JSON Web Signatures over a card.
#![warn(missing_docs)]

mod algorithm;
mod anonymous;
mod canonical;
mod card;
mod coverage;
mod error;
mod jwk;
mod jws;
mod keys;
mod older;
mod payload;

pub use algorithm::Algorithm;
pub use coverage::Coverage;
pub use error::SignatureError;
pub use jws::Verified;
#[doc(hidden)]
pub use jws::{sign_json, verify_json};
pub use keys::{KeySet, SigningKey};
#[doc(hidden)]
pub use payload::Payloads;
