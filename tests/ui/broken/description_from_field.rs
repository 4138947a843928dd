//! A field of the agent.
use a2a_card::skill;

/// Tracks.
#[skill(tags = ["parcels"], description = self.purpose)] //~ wrong-type
fn track() {}

fn main() {}
