//! The tags of a collected skill have no quotes.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
)]
impl Desk {
    /// Tracks.
    #[skill(tags = [parcels])] //~ E0425
    fn track(&self) {}
}

fn main() {}
