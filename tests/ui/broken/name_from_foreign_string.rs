//! Another module's function gives a `String`.
use a2a_card::skill;

mod config {
    pub fn name() -> String {
        String::new()
    }
}

/// Tracks.
#[skill(tags = ["parcels"], name = config::name())] //~ E0308
fn track() {}

fn main() {}
