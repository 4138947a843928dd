//! The text is formatted.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = format!("Tracks {}.", "parcels"))] //~ not-const
fn track() {}

fn main() {}
