use a2a_card::{manifest, skill};

struct Lockers;

/// Rents lockers.
#[manifest(name = "Lockers", interface(url = "https://lockers.example"), dispatch)]
impl Lockers {
    /// Rents a locker.
    #[skill(tags = ["lockers"])]
    async fn rent(&self) -> u8 { //~ uncoded
        let days = std::rc::Rc::new(1);
        std::future::ready(()).await;
        *days
    }
}

fn main() {}
