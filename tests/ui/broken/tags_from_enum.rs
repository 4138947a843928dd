//! A tag is a variant.
use a2a_card::skill;

enum Topic {
    Parcels,
}

/// Tracks.
#[skill(tags = [Topic::Parcels])] //~ E0308
fn track() {}

fn main() {}
