//! A function gives the tags.
use a2a_card::skill;

fn tags() -> Vec<String> {
    Vec::new()
}

/// Tracks.
#[skill(tags = tags())] //~ not-const
fn track() {}

fn main() {}
