//! The method has no `#[skill]`.
use a2a_card::manifest;

struct Till;

impl Till {
    fn refund(&self) {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(Till::refund), //~ E0599
)]
struct Desk;

fn main() {}
