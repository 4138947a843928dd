//! Conversion to the card type of a2a-lf 0.4, the official Rust SDK.

use crate::model::AgentCard;

impl From<AgentCard> for a2a::AgentCard {
    fn from(card: AgentCard) -> Self {
        // Both types are the spec's JSON, and the model always writes what the SDK requires.
        let mut converted: Self = serde_json::from_value(card.to_value())
            .expect("the SDK reads every card that the model writes");
        // Reading strips `http://` from a gRPC address.
        let interfaces = converted.supported_interfaces.iter_mut();
        for (converted, original) in interfaces.zip(card.supported_interfaces) {
            converted.url = original.url;
        }
        converted
    }
}
