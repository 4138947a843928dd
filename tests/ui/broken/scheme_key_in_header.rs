//! A shorthand for where the key goes.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    security_scheme(name = "key", api_key(header = "X-Key")), //~ unknown-field
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
