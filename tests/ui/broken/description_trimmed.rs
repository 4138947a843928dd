//! A const text is trimmed.
use a2a_card::skill;

#[allow(dead_code)]
const TEXT: &str = "Tracks. ";

/// Tracks.
#[skill(tags = ["parcels"], description = TEXT.trim())] //~ E0015
fn track() {}

fn main() {}
