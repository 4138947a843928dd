//! A list with no brackets.
use a2a_card::skill;

/// Tracks.
#[skill(tags = "parcels", "post")] //~ wrong-type
fn track() {}

fn main() {}
