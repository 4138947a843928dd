//! A glob might have brought consts of these names.
use a2a_card::skill;

#[allow(unused_imports)]
use words::*;

mod words {}

/// Tracks.
#[skill(tags = [parcels, post])] //~ wrong-type
fn track() {}

fn main() {}
