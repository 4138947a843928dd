//! A method is named without its type.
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
    skills(refund), //~ E0425
)]
struct Desk;

fn main() {}
