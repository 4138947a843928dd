//! The SDK's way to write tags.
use a2a_card::skill;

/// Tracks.
#[skill(tags = vec!["parcels".into(), "post".into()])] //~ not-const
fn track() {}

fn main() {}
