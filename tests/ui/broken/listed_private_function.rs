//! The handler is private to its module.
use a2a_card::manifest;

mod billing {
    /// Refunds.
    #[a2a_card::skill(tags = ["money"])]
    fn refund() {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(billing::refund), //~ E0603
)]
struct Desk;

fn main() {}
