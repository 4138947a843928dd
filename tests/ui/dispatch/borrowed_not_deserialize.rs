use a2a_card::{manifest, skill};

struct Pool;

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    async fn rent(&self, _pool: &Pool) {} //~ handler-signature
}

fn main() {}
