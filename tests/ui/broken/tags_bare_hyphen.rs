//! A bare tag has a hyphen.
use a2a_card::skill;

/// Tracks.
#[skill(tags = [parcels, real-time])] //~ wrong-type
fn track() {}

fn main() {}
