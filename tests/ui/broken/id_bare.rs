//! The id has no quotes.
use a2a_card::skill;

/// Tracks.
#[skill(id = track_parcel, tags = ["parcels"])] //~ E0425 E0425
fn track() {}

fn main() {}
