//! A function gives the URL.
use a2a_card::{manifest, skill};

fn url() -> String {
    String::new()
}

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = url()), //~ E0308
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
