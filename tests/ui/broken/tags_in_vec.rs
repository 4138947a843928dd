//! A `Vec` of tags.
use a2a_card::skill;

/// Tracks.
#[skill(tags = vec!["parcels", "post"])] //~ not-const
fn track() {}

fn main() {}
