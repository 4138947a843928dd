struct Lockers;

impl Lockers {
    /// Rents a locker.
    #[a2a_card::skill(tags = ["lockers"], dispatch)]
    fn rent(&mut self) {} //~ handler-signature
}

/// Rents lockers.
#[a2a_card::manifest(name = "Lockers", interface(url = "https://lockers.example"), skills(Lockers::rent), dispatch)]
mod agent {}

fn main() {}
