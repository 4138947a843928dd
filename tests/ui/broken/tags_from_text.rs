//! The const is one text.
use a2a_card::skill;

const TAG: &str = "parcels";

/// Tracks.
#[skill(tags = TAG)] //~ not-const
fn track() {}

fn main() {}
