//! Signs and verifies a model.

use super::error::SignatureError;
use super::jws::{Verified, sign_json, verify_json};
use super::keys::{KeySet, SigningKey};
use super::payload::Coverage;
use crate::model::AgentCard;

impl AgentCard {
    /// Signs the card, replacing the signatures of this key's `kid` and keeping the others.
    ///
    /// The spec and the Python and JS SDKs sign different bytes for some cards.
    /// Such a card gets one signature for each form, and the result names the
    /// fields that the SDKs' form leaves out. Sign last: any later edit voids it.
    ///
    /// # Errors
    ///
    /// If the card cannot be put in RFC 8785 form.
    pub fn sign(&mut self, key: &SigningKey) -> Result<Coverage, SignatureError> {
        let (signatures, coverage) = sign_json(&self.to_value(), key)?;
        self.signatures = serde_json::from_value(signatures).map_err(SignatureError::card)?;
        Ok(coverage)
    }

    /// Checks that one of `keys` signed this card. No other key is trusted or fetched.
    ///
    /// # Errors
    ///
    /// If the card is unsigned, or no signature verifies with the key of its `kid`.
    pub fn verify(&self, keys: &KeySet) -> Result<Verified, SignatureError> {
        verify_json(&self.to_value(), keys)
    }
}
