//! A function gives the tags.
use a2a_card::skill;

fn tags() -> Vec<String> {
    Vec::new()
}

/// Tracks.
#[skill(tags = tags())] //~ E0308
fn track() {}

fn main() {}
