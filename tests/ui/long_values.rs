use a2a_card::{manifest, skill};

macro_rules! times_10 {
    ($text:expr) => {
        concat!($text, $text, $text, $text, $text, $text, $text, $text, $text, $text)
    };
}

macro_rules! times_1000 {
    ($text:expr) => {
        times_10!(times_10!(times_10!($text)))
    };
}

// Reading 3 MB would trip rustc's limit on const evaluation, which is a further error.
const HUGE: &str = times_1000!(times_10!(
    "____________________________________________________________________________________________________\
     ____________________________________________________________________________________________________\
     ____________________________________________________________________________________________________"
));
const SPACED: &str = times_1000!("track a parcel");
const LINES: &str = times_1000!("Ten lines.\n");

/// Tracks.
#[skill(id = HUGE, description = HUGE, tags = [HUGE], examples = [HUGE])]
fn track() {}

/// Finds.
#[skill(id = HUGE, tags = ["a"], extended)]
fn find() {}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(track, find))]
struct Listed; //~ card-too-large

/// A desk.
#[manifest(name = HUGE, interface(url = HUGE), default_input_modes = [HUGE])]
mod collecting { //~ card-too-large
    /// Finds.
    #[a2a_card::skill(id = super::SPACED, tags = ["a"])]
    fn find() {}
}

/// Fits until its line breaks are escaped.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    max_bytes = 12_000, //~ card-too-large
)]
mod escaped {
    #[a2a_card::skill(description = super::LINES, tags = ["a"])]
    fn find() {}
}

/// Has room for an id that breaks another rule.
#[manifest(name = "Desk", interface(url = "https://a.example"), allow = ["card-too-large"])]
mod roomy { //~ invalid-skill-id
    /// Finds.
    #[a2a_card::skill(id = super::SPACED, tags = ["a"])]
    fn find() {}
}

/// Has room for one id twice.
#[manifest(name = "Desk", interface(url = "https://a.example"), max_bytes = 100_000)]
mod repeating { //~ duplicate-skill-id
    /// Finds.
    #[a2a_card::skill(id = super::SPACED, tags = ["a"], allow = ["invalid-skill-id"])]
    fn find() {}

    /// Tracks.
    #[a2a_card::skill(id = super::SPACED, tags = ["a"], allow = ["invalid-skill-id"])]
    fn track() {}
}

fn main() {}
