//! A `String` is built.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    interface(url = "https://a.example"),
    name = String::from("Desk"), //~ E0308
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
