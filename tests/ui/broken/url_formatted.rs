//! The URL is formatted.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = &format!("https://{}", "a.example")), //~ not-const
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
