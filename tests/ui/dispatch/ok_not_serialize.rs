use a2a_card::{manifest, skill};

struct Rental;

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    async fn rent(&self) -> Result<Rental, String> { //~ handler-signature
        Ok(Rental)
    }
}

fn main() {}
