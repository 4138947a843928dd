use a2a_card::{manifest, skill};

#[skill(tags = ["a"])] //~ wrong-type
struct NotAHandler;

#[manifest(name = "Desk", interface(url = "https://a.example"))] //~ wrong-type
fn not_an_owner() {}

/// Tracks.
#[skill(id = "a", tags = ["a"])] //~ duplicate-key
#[skill(id = "b", tags = ["a"])]
fn twice() {}

trait Track {
    fn track(&self);
}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
impl Track for &NotAHandler { //~ wrong-type
    /// Tracks.
    #[skill(tags = ["a"])]
    fn track(&self) {}
}

struct Generic<T>(T);

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
impl<T> Generic<T> {
    const TAGS: &[&str] = &["a"];

    /// Tracks.
    #[skill(tags = Self::TAGS)] //~ wrong-type
    fn track(&self) {}
}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills("twice"), //~ wrong-type
)]
struct NotAPath;

fn main() {}
