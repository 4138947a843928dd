//! A tuple of tags.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ("parcels", "post"))] //~ wrong-type
fn track() {}

fn main() {}
