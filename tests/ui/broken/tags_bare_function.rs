//! A bare tag is also the name of a function.
use a2a_card::skill;

/// Tracks.
#[skill(tags = [track, parcels])] //~ wrong-type
fn track() {}

fn main() {}
