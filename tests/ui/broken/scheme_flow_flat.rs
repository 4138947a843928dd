//! A flow's keys are beside it.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    security_scheme(name = "user", oauth2(client_credentials, token_url = "https://a.example")), //~ unknown-field
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
