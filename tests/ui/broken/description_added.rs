//! Texts are added.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = "Tracks " + "parcels.")] //~ not-const
fn track() {}

fn main() {}
