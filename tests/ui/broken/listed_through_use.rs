//! `use` brings the function alone.
use a2a_card::manifest;

#[allow(unused_imports)]
use billing::refund;

mod billing {
    /// Refunds.
    #[a2a_card::skill(tags = ["money"])]
    pub fn refund() {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(refund), //~ E0425
)]
struct Desk;

fn main() {}
