//! Whatever is wrong, the items and their consts exist, so no second error follows.
use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(nmae = "Desk", interface(url = "https://a.example"), skills(quote))] //~ unknown-field
impl Desk {
    /// Tracks.
    #[skill(tags = )] //~ wrong-type
    fn track(&self) -> u8 {
        1
    }
}

/// Quotes.
#[skill] //~ missing-tags
fn quote() -> u8 {
    2
}

fn main() {
    let _ = (Desk.track() + quote(), Desk::CARD.json(), Desk::TRACK_SKILL.id(), QUOTE_SKILL.id());
}
