//! The const is a number.
use a2a_card::skill;

const ID: u32 = 7;

/// Tracks.
#[skill(id = ID, tags = ["parcels"])] //~ not-const
fn track() {}

fn main() {}
