//! utoipa's word for the id.
use a2a_card::skill;

/// Tracks.
#[skill(operation_id = "track", tags = ["parcels"])] //~ unknown-field
fn track() {}

fn main() {}
