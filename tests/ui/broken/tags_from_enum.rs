//! A tag is a variant.
use a2a_card::skill;

enum Topic {
    Parcels,
}

/// Tracks.
#[skill(tags = [Topic::Parcels])] //~ not-const
fn track() {}

fn main() {}
