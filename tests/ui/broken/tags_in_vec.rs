//! A `Vec` of tags.
use a2a_card::skill;

/// Tracks.
#[skill(tags = vec!["parcels", "post"])] //~ E0308
fn track() {}

fn main() {}
