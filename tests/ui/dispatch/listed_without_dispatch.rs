use a2a_card::{manifest, skill};

/// Quotes a price.
#[skill(tags = ["prices"])]
fn quote() {}

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), skills(quote), dispatch)] //~ missing-dispatch
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    fn rent(&self) {}
}

fn main() {}
