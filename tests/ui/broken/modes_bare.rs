//! A media type has no quotes.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], input_modes = [text/plain])] //~ wrong-type
fn track() {}

fn main() {}
