//! The SDK's optional field.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = Some("Tracks."))] //~ wrong-type
fn track() {}

fn main() {}
