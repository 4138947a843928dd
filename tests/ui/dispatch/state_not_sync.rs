use a2a_card::{manifest, skill};

struct Lockers(std::cell::Cell<u8>);

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    fn rent(&self) -> u8 { //~ handler-signature
        self.0.get()
    }
}

fn main() {}
