//! serde's way to name the crate.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    crate = "a2a_card", //~ wrong-type
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
