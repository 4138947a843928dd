//! A literal is converted.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    interface(url = "https://a.example"),
    name = "Desk".to_string(), //~ not-const
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
