use a2a_card::{manifest, skill};

/// Written from a 0.3 card.
#[manifest(
    name = "Desk",
    url = "https://a.example", //~ legacy-field
    protocol_version = "0.3.0", //~ legacy-field
    preferredTransport = "JSONRPC", //~ legacy-field
    state_transition_history, //~ legacy-field
    capabilities(stateTransitionHistory, streming), //~ legacy-field unknown-field
    documentationUrl = "https://a.example/docs", //~ unknown-field
)]
mod desk {
    /// Tracks.
    #[super::skill(tags = ["a"])]
    fn track() {}
}

fn main() {}
