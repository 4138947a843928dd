//! One text stands for the list.
use a2a_card::skill;

/// Tracks.
#[skill(tags = concat!("par", "cels"))] //~ wrong-type
fn track() {}

fn main() {}
