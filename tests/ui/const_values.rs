use a2a_card::{manifest, skill};

const NO_TAGS: &[&str] = &[];
const BLANK: &str = "\u{a0}";
const ID: &str = "track";

/// Tracks.
#[skill(
    id = concat!("track", " parcel"), //~ invalid-skill-id
    tags = NO_TAGS, //~ missing-tags
)]
fn spaced() {}

/// Tracks.
#[skill(tags = ["a", BLANK])] //~ missing-tags
fn track() {}

/// Finds.
#[skill(id = ID, tags = ["a"])]
fn find() {}

/// A desk.
#[manifest(
    name = BLANK, //~ missing-field
    interface(url = concat!("http://", "a.example")), //~ insecure-url
    icon_url = ID, //~ invalid-url
    skills(spaced, track, find), //~ duplicate-skill-id
)]
struct Desk;

fn main() {}
