//! One text stands for the list.
use a2a_card::skill;

/// Tracks.
#[skill(tags = concat!("par", "cels"))] //~ E0308
fn track() {}

fn main() {}
