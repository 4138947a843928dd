//! The handler has no `#[skill]`.
use a2a_card::manifest;

fn track() {}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(track), //~ E0425
)]
struct Desk;

fn main() {}
