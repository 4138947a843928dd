//! A whole type is listed.
use a2a_card::{manifest, skill};

struct Till;

impl Till {
    /// Refunds.
    #[skill(tags = ["money"])]
    fn refund(&self) {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(Till), //~ E0425
)]
struct Desk;

fn main() {}
