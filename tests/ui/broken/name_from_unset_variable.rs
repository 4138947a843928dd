//! The variable is set at run time only.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], name = env!("TRACK_NAME"))] //~ uncoded
fn track() {}

fn main() {}
