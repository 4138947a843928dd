//! Two paths that lead nowhere are no duplicate id.
use a2a_card::manifest;

fn track() {}
fn quote() {}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(track, quote), //~ E0425 E0425
)]
struct Desk;

fn main() {}
