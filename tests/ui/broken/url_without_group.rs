//! The interface is a text.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface = "https://a.example", //~ wrong-type
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
