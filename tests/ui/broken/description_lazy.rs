//! A static is made on first use.
use a2a_card::skill;

static TEXT: std::sync::LazyLock<String> = std::sync::LazyLock::new(String::new);

/// Tracks.
#[skill(tags = ["parcels"], description = TEXT)] //~ not-const
fn track() {}

fn main() {}
