//! The style of a struct literal.
use a2a_card::skill;

/// Tracks.
#[skill(tags: ["parcels"])] //~ wrong-type
fn track() {}

fn main() {}
