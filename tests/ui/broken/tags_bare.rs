//! The tags have no quotes.
use a2a_card::skill;

/// Tracks.
#[skill(tags = [parcels, post])] //~ wrong-type
fn track() {}

fn main() {}
