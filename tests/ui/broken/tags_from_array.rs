//! The const is an array, not a slice.
use a2a_card::skill;

const TAGS: [&str; 1] = ["parcels"];

/// Tracks.
#[skill(tags = TAGS)] //~ not-const
fn track() {}

fn main() {}
