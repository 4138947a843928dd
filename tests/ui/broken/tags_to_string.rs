//! Each tag is converted.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels".to_string(), "post".to_string()])] //~ not-const not-const
fn track() {}

fn main() {}
