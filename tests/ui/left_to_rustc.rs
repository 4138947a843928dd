//! The errors that `docs/errors.md` quotes, which no macro can word.
use a2a_card::{manifest, skill};

/// Tracks.
#[skill(tags = TAGS)] //~ E0425
fn unknown_const() {}

mod config {
    pub fn name() -> &'static str {
        "Track"
    }
}

/// Tracks.
#[skill(tags = ["a"], name = config::name())] //~ E0015
fn foreign_function() {}

/// A desk.
#[manifest(
    name = "Desk", interface(url = "https://a.example"),
    skills(biling::refund), //~ E0433
)]
struct UnknownModule;

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"))]
mod not_imported {
    /// Tracks.
    #[skill(tags = ["a"])] //~ uncoded
    fn track() {}
}

struct Twice;

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(unknown_const))] //~ E0592
impl Twice {}

/// A desk.
#[manifest(name = "Desk", interface(url = "https://a.example"), skills(unknown_const))]
impl Twice {}

trait Track {
    fn track(&self);
}

macro_rules! agent {
    () => {
        impl Track for Twice {
            /// Tracks.
            #[skill(tags = ["a"])] //~ E0438
            fn track(&self) {}
        }
    };
}

agent!();

fn main() {
    /// A desk.
    #[manifest(
        name = "Desk", interface(url = "https://a.example"),
        skills(main), //~ E0425
    )]
    struct InFunction;
}
