use a2a_card::{manifest, skill};

struct Lockers<T>(T);

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl<T> Lockers<T> {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    fn rent(&self) {} //~ handler-signature
}

fn main() {}
