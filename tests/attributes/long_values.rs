//! Const values over the default limit, on cards that have room for them.

use a2a_card::{manifest, skill};

use crate::ids;

macro_rules! times_1000 {
    ($text:expr) => {
        times_1000!(@ten times_1000!(@ten times_1000!(@ten $text)))
    };
    (@ten $text:expr) => {
        concat!($text, $text, $text, $text, $text, $text, $text, $text, $text, $text)
    };
}

const ID: &str = times_1000!("track-a_parcel");
const PROSE: &str = times_1000!("Say \"é\"\tnow\n");

/// Tracks.
#[skill(id = ID, tags = ["a"])]
pub fn track() {}

/// Has an id that its own list allows.
#[skill(id = PROSE, tags = [PROSE], extended, allow = ["invalid-skill-id"])]
pub fn audit() {}

/// Finds.
#[skill(tags = ["a"])]
pub fn find() {}

/// Has a raised limit.
#[manifest(
    name = "Desk", description = PROSE, interface(url = "https://a.example"),
    security_scheme(name = "staff", mtls), max_bytes = 50_000, skills(track, audit),
)]
pub struct Raised;

/// Has no limit.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    allow = ["card-too-large"], skills(track),
)]
pub struct Unlimited;

/// Has the default limit, which extended skills do not count towards.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    security_scheme(name = "staff", mtls),
    skills(find, audit)
)]
pub struct Small;

#[test]
fn a_card_with_room_holds_long_values_whole() {
    assert_eq!(ids(Raised::CARD), [ID]);
    assert_eq!(ids(Unlimited::CARD), [ID]);
    let card = Raised::CARD.extended_model().unwrap();
    assert_eq!(card.description, PROSE);
    assert_eq!(card.skills[0].name, ID.replace(['-', '_'], " ").replacen('t', "T", 1));
    assert_eq!([&card.skills[1].name, &card.skills[1].tags[0]], [PROSE; 2]);
}

#[test]
fn a_long_extended_skill_takes_no_room() {
    assert_eq!(ids(Small::CARD), ["find"]);
    assert_eq!(Small::CARD.extended_model().unwrap().skills[1].id, PROSE);
}
