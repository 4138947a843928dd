use a2a_card::skill;

/// Tracks.
#[skill(id = "track")] //~ missing-tags
fn absent() {}

/// Tracks.
#[skill(tags = [])] //~ missing-tags
fn empty() {}

/// Tracks.
#[skill(tags = ["parcels", " "])] //~ missing-tags
fn blank() {}

/// Tracks.
#[skill(tags = "parcels")] //~ wrong-type
fn string() {}

/// Tracks.
#[skill(tags("parcels", "post"))] //~ wrong-type
fn parentheses() {}

/// Tracks.
#[skill(tags = ["parcels", 7])] //~ wrong-type
fn number() {}

fn main() {}
