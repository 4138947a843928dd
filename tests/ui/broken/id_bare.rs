//! The id has no quotes.
use a2a_card::skill;

/// Tracks.
#[skill(id = track_parcel, tags = ["parcels"])] //~ wrong-type
fn track() {}

fn main() {}
