//! Signs and verifies a model.

use super::coverage::Coverage;
use super::error::SignatureError;
use super::jws::{Verified, sign_json, verify_json};
use super::keys::{KeySet, SigningKey};
use crate::json::Node;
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
    /// If the card cannot be put in RFC 8785 form, or would have over 32 signatures.
    pub fn sign(&mut self, key: &SigningKey) -> Result<Coverage, SignatureError> {
        let (signatures, coverage) = sign_json(&Node::from(&self.to_value()), key, None)?;
        self.signatures =
            serde_json::from_value((&signatures).into()).map_err(SignatureError::card)?;
        Ok(coverage)
    }

    /// Checks that one of `keys` signed this card. No other key is trusted or fetched.
    ///
    /// This vouches for the model, not for the text that it was read from. Reading drops the keys
    /// that the model does not know, such as `supported_interfaces`, which another reader may take
    /// for the field. So go on with this model, or check the text with `card verify`.
    ///
    /// # Errors
    ///
    /// If the card is unsigned, or no signature verifies with the key of its `kid`. If the card has
    /// an empty security requirement, a signature made by the Python or JS SDK is not enough,
    /// because it does not cover that requirement.
    pub fn verify(&self, keys: &KeySet) -> Result<Verified, SignatureError> {
        verify_json(&Node::from(&self.to_value()), keys)
    }
}
