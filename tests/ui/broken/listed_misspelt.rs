//! The name has a slip.
use a2a_card::manifest;

mod billing {
    /// Refunds.
    #[a2a_card::skill(tags = ["money"])]
    pub fn refund() {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(billing::refnud), //~ E0425
)]
struct Desk;

fn main() {}
