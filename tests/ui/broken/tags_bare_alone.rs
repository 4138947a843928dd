//! One word, with no list.
use a2a_card::skill;

/// Tracks.
#[skill(tags = parcels)] //~ E0425
fn track() {}

fn main() {}
