use a2a_card::{manifest, skill};

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    fn rent(&self, _days: &mut u8) {} //~ handler-signature
}

fn main() {}
