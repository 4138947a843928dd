//! A const text is trimmed.
use a2a_card::skill;

#[allow(dead_code)]
const TEXT: &str = "Tracks. ";

/// Tracks.
#[skill(tags = ["parcels"], description = TEXT.trim())] //~ not-const
fn track() {}

fn main() {}
