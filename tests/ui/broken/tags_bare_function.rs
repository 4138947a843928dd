//! A bare tag is also the name of a function.
use a2a_card::skill;

/// Tracks.
#[skill(tags = [track, parcels])] //~ E0425 not-const
fn track() {}

fn main() {}
