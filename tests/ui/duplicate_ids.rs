use a2a_card::{manifest, skill};

struct Desk;

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
impl Desk {
    /// Tracks.
    #[skill(tags = ["a"])]
    fn track(&self) {}

    /// Finds.
    #[skill(id = "track", tags = ["a"])] //~ duplicate-skill-id
    fn find(&self) {}
}

mod post {
    /// Tracks.
    #[a2a_card::skill(tags = ["a"])]
    pub fn track() {}
}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills(post::track, Desk::track), //~ duplicate-skill-id
)]
struct AcrossModules;

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills(post::track, post::track), //~ duplicate-skill-id
)]
struct ListedTwice;

fn main() {}
