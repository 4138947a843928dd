//! A semicolon parts the keys.
use a2a_card::skill;

/// Tracks.
#[skill(id = "track"; tags = ["parcels"])] //~ wrong-type
fn track() {}

fn main() {}
