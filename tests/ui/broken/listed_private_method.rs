//! The method is private to its module.
use a2a_card::manifest;

mod billing {
    pub struct Till;

    impl Till {
        /// Refunds.
        #[a2a_card::skill(tags = ["money"])]
        fn refund(&self) {}
    }
}

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(billing::Till::refund), //~ E0624
)]
struct Desk;

fn main() {}
