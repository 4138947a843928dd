//! The SDK's optional field.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = Some("Tracks."))] //~ E0308
fn track() {}

fn main() {}
