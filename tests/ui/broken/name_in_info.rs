//! utoipa's group for the name.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    interface(url = "https://a.example"),
    info(title = "Desk"), //~ unknown-field
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
