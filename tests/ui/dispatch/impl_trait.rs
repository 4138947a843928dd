use a2a_card::{manifest, skill};

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    fn rent(&self, _size: impl ToString) {} //~ handler-signature
}

fn main() {}
