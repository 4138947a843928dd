//! The text is formatted.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = format!("Tracks {}.", "parcels"))] //~ E0308
fn track() {}

fn main() {}
