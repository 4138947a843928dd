//! The file is read as bytes.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = include_bytes!("track.md"))] //~ wrong-type
fn track() {}

fn main() {}
