//! One manifest would repair both skills.
use a2a_card::skill;

trait Track {
    fn track(&self);
    fn find(&self) {}
}

struct Till;

impl Track for Till {
    /// Tracks.
    #[skill(tags = ["parcels"])] //~ needs-manifest
    fn track(&self) {}

    /// Finds.
    #[skill(tags = ["parcels"])] //~ needs-manifest
    fn find(&self) {}
}

fn main() {}
