//! The manifest lists the method instead of collecting it.
use a2a_card::{manifest, skill};

trait Track {
    fn track(&self);
    fn find(&self) {}
}

struct Till;

impl Track for Till {
    /// Tracks.
    #[skill(tags = ["parcels"])] //~ needs-manifest
    fn track(&self) {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(Till::track),
)]
struct Desk;

fn main() {}
