//! The module re-exports the function alone.
use a2a_card::manifest;

mod billing {
    /// Refunds.
    #[a2a_card::skill(tags = ["money"])]
    pub fn refund() {}
}

pub mod api {
    pub use crate::billing::refund;
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(api::refund), //~ E0425
)]
struct Desk;

fn main() {}
