//! clap's way to take the package's version.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    version, //~ wrong-type
)]
impl Desk {
    /// Tracks.
    #[skill(tags = ["parcels"])]
    fn track(&self) {}
}

fn main() {}
