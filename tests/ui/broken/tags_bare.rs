//! The tags have no quotes.
use a2a_card::skill;

/// Tracks.
#[skill(tags = [parcels, post])] //~ E0425 E0425
fn track() {}

fn main() {}
