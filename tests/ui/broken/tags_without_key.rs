//! A list with no key.
use a2a_card::skill;

/// Tracks.
#[skill(["parcels", "post"])] //~ wrong-type
fn track() {}

fn main() {}
