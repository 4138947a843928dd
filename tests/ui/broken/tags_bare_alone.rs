//! One word, with no list.
use a2a_card::skill;

/// Tracks.
#[skill(tags = parcels)] //~ wrong-type
fn track() {}

fn main() {}
