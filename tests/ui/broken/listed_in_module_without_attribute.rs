//! The handler in a module has no `#[skill]`.
use a2a_card::manifest;

mod billing {
    /// Refunds.
    pub fn refund() {}
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(billing::refund), //~ E0425
)]
struct Desk;

fn main() {}
