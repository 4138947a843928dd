//! The name has no quotes, and is that of the type.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    interface(url = "https://a.example"),
    name = Desk, //~ not-const
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
