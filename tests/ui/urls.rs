use a2a_card::{manifest, skill};

/// Tracks.
#[skill(tags = ["a"])]
fn track() {}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "http://a.example"), //~ insecure-url
    interface(url = "http://localhost:8080"), //~ insecure-url
    interface(url = "ws://a.example", protocol_binding = "urn:socket"), //~ insecure-url
    interface(url = "/a2a"), //~ invalid-url
    interface(url = "https://0.0.0.0:8080"), //~ invalid-url
    icon_url = "https://a.example/my icon.png", //~ invalid-url
    documentation_url = "https://desk:example@a.example", //~ secret-in-card
    skills(track),
)]
struct Desk;

fn main() {}
