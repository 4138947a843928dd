//! Handlers and manifests that `macro_rules!` writes.

use a2a_card::{manifest, skill};

use crate::ids;

macro_rules! handlers {
    ($($(#[$meta:meta])* $visibility:vis $name:ident $tags:expr => $body:block)*) => {$(
        $(#[$meta])*
        #[skill(tags = $tags)]
        $visibility fn $name() -> u8 $body
    )*};
}

handlers! {
    /// One.
    #[must_use]
    pub one ["a"] => { 1 }
    /// Two.
    two &["b"] => { 2 }
}

macro_rules! agent {
    ($owner:ty, $name:literal, $listed:path, $($item:item)*) => {
        #[doc = $name]
        #[manifest(name = $name, interface(url = "https://a.example"), skills($listed, two))]
        impl $owner { $($item)* }
    };
}

/// A desk.
pub struct Desk;

agent! {
    Desk, "Desk", one,
    /// Tracks.
    #[skill(tags = ["a"])]
    pub fn track(&self) {}
}

#[test]
fn fragments_read_as_what_they_hold() {
    assert_eq!(ids(Desk::CARD), ["track", "one", "two"]);
    assert_eq!(Desk::CARD.model().description, "Desk");
    assert_eq!((TWO_SKILL.description(), TWO_SKILL.tags()), ("Two.", &["b"][..]));
    assert_eq!(one() + two(), 3);
}
