//! Valid code that looks like a mistake, with its definitions in another file.
#![allow(clippy::unnecessary_literal_unwrap)]

use a2a_card::{manifest, skill};

use crate::elsewhere::{
    Preset, counter, env, own_list as concat, own_list as vec, own_text as format,
    own_text as include_bytes, preset, unchanged,
};
use crate::ids;

const DEEP: &&&&str = &&&"Deep";

const fn pair() -> [&'static str; 2] {
    ["text/plain", "text/html"]
}

/// Takes each value from a name that the standard library has too.
#[skill(
    id = env::var("named"),
    name = counter.to_string(),
    description = format!("Formats."),
    tags = vec!["a" "b"],
    examples = [include_bytes!("Bytes"), Some("Some").unwrap()],
    input_modes = concat!("text/plain"),
)]
pub fn named() {}

/// Has values that need their expected type.
#[skill(name = preset(), tags = [DEEP, Preset::VALUE], output_modes = if DEEP.is_empty() { &[] } else { &pair() })]
pub fn inferred() {
    thread_local!(static DEEP: u8 = const { 0 });
    DEEP.with(|_| {});
}

unchanged! {
    /// Is indented as a method would be.
    #[skill(tags = ["a"], dispatch)]
    pub fn listed() {}
}

/// Has handlers in a macro that this file does not show.
pub mod wrapped {
    super::unchanged!(
        /// Is a function.
        #[a2a_card::skill(tags = ["a"], dispatch)]
        pub fn function() {}
    );

    super::unchanged! {
        impl super::counter {
            /// Is a method.
            #[a2a_card::skill(tags = ["a"], dispatch)]
            pub fn method() {}
        }
    }
}

impl counter {
    const ID: &str = "own-id";

    /// Makes its name from an id that names `Self`.
    #[skill(id = Self::ID, tags = ["a"])]
    pub fn own() {}
}

/// Is no pointer.
pub struct Pin;

/// A desk.
#[manifest(
    name = "Desk",
    interface(url = "https://a.example"),
    skills(named, inferred, listed, wrapped::function, counter::method, counter::close)
)]
impl Pin {}

#[test]
fn each_handler_is_found() {
    assert_eq!(ids(Pin::CARD), ["named", "inferred", "listed", "function", "method", "close"]);
}

#[test]
fn each_value_is_what_its_definition_gives() {
    let [named, inferred, ..] = &Pin::CARD.model().skills[..] else { unreachable!() };
    assert_eq!([&named.name, &named.description], ["Counter", "Formats."]);
    assert_eq!([&named.tags, &named.examples], [&["a", "b"], &["Bytes", "Some"]]);
    assert_eq!(named.input_modes, ["text/plain"]);
    assert_eq!(counter::OWN_SKILL.name(), "Own id");
    assert_eq!(inferred.name, "Preset");
    assert_eq!([&inferred.tags, &inferred.output_modes], [&["Deep", "Preset"], &pair()]);
}
