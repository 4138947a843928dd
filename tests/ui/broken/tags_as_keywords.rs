//! Cargo's word for tags.
use a2a_card::skill;

/// Tracks.
#[skill(keywords = ["parcels"])] //~ unknown-field
fn track() {}

fn main() {}
