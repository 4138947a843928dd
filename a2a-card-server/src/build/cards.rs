//! The cards of one deployment.

use a2a_card_core::Card;
use a2a_card_core::model::AgentCard;
use a2a_card_core::sign::SigningKey;

use crate::error::BuildError;

#[derive(Default)]
pub struct Deployment {
    pub base_url: Option<String>,
    pub is_insecure: bool,
    pub keys: Vec<SigningKey>,
}

pub struct Cards {
    pub public: AgentCard,
    /// The public card again, if no skill is extended.
    pub extended: AgentCard,
}

impl Deployment {
    pub fn cards(&self, card: Card) -> Result<Cards, BuildError> {
        let extended = card.extended_model().unwrap_or_else(|| card.model());
        Ok(Cards { public: self.deploy(card.model())?, extended: self.deploy(extended)? })
    }

    fn deploy(&self, card: AgentCard) -> Result<AgentCard, BuildError> {
        let moved = match &self.base_url {
            Some(base_url) if self.is_insecure => card.at_insecure(base_url),
            Some(base_url) => card.at(base_url),
            None => Ok(card),
        };
        let mut card = moved.map_err(BuildError::of)?;
        for key in &self.keys {
            card.sign(key).map_err(|error| BuildError::new(error, "sign with fewer keys"))?;
        }
        Ok(card)
    }
}
