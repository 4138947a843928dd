use a2a_card::manifest;

fn track() {}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills(track), //~ E0425
)]
struct NotASkill;

fn main() {}
