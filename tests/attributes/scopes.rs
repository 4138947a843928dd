//! Modules, names and doc comments.

use a2a_card::{manifest, skill};

use crate::ids;

const NAME: &str = "Outside";

#[manifest(name = NAME, interface(url = "https://a.example"), skills(search, search::search, r#type))]
pub mod desk {
    //! Is described from inside.
    use a2a_card::skill;

    const NAME: &str = "Inside";
    const UNIT: Unit = Unit {}.same();

    struct Unit {}

    impl Unit {
        /// Is in an impl block.
        #[skill(tags = ["a"])]
        const fn same(self) -> Self {
            self
        }
    }

    mod hidden {
        mod deeper {
            const TAGS: &[&str] = &["deep"];

            /// Is private.
            #[a2a_card::skill(tags = TAGS)]
            #[expect(dead_code, reason = "nothing outside can call it")]
            fn buried() {}
        }
    }

    impl Drop for Guard {
        /// Is in a trait impl.
        #[skill(name = NAME, tags = ["a"])]
        fn drop(&mut self) {
            let _ = UNIT;
        }
    }

    /// A guard.
    pub struct Guard;

    /// Has a card of its own.
    #[a2a_card::manifest(name = "Desk", interface(url = "https://a.example"))]
    pub mod annex {
        /// Annexes.
        #[a2a_card::skill(tags = ["a"])]
        pub fn annex() {}
    }

    /// Is public.
    #[skill(tags = ["a"])]
    pub fn last() {}
}

/// Shares its name with a function.
pub mod search {
    /// Searches.
    #[a2a_card::skill(id = "inner-search", tags = ["a"])]
    pub fn search() {}
}

///
/// Has wrapped
///   lines.
///
/// And a second paragraph.
#[skill(tags = ["a"])]
#[doc(alias = "find")]
pub fn search() {}

/**
 * Is a block
 * comment.
 */
#[skill(tags = ["a"])]
pub fn r#type() {}

/// Has two cards.
#[manifest(name = "Desk", interface(url = "https://a.example"), card = FIRST)]
#[manifest(name = "Desk", interface(url = "https://a.example"), card = SECOND, skills(search), allow = ["invalid-media-type"], default_input_modes = ["text"])]
pub mod shared {
    /// Tracks.
    #[a2a_card::skill(tags = ["a", "a"], allow = ["duplicate-tag"])]
    pub fn track() {}
}

#[test]
fn a_module_collects_in_source_order_and_then_lists() {
    assert_eq!(
        ids(desk::CARD),
        ["same", "buried", "drop", "last", "search", "inner-search", "type"]
    );
    assert_eq!(ids(desk::annex::CARD), ["annex"]);
}

#[test]
fn consts_resolve_where_their_attribute_is_written() {
    let card = desk::CARD.model();
    assert_eq!([card.name.as_str(), &card.skills[2].name], ["Outside", "Inside"]);
    assert_eq!(card.skills[1].tags, ["deep"]);
}

#[test]
fn defaults_come_from_docs_and_the_package() {
    assert_eq!(desk::CARD.model().description, "Is described from inside.");
    assert_eq!(desk::CARD.model().version, env!("CARGO_PKG_VERSION"));
    assert_eq!(SEARCH_SKILL.description(), "Has wrapped lines.");
    assert_eq!((TYPE_SKILL.name(), TYPE_SKILL.description()), ("Type", "Is a block comment."));
}

#[test]
fn manifests_share_skills_and_keep_their_allow_lists() {
    assert_eq!(ids(shared::FIRST), ["track"]);
    assert_eq!(ids(shared::SECOND), ["track", "search"]);
}

#[test]
fn a_module_may_be_inside_a_function() {
    const URL: &str = "https://local.example";

    /// A desk.
    #[manifest(name = "Desk", interface(url = URL))]
    mod local {
        /// Tracks.
        #[a2a_card::skill(tags = ["a"])]
        pub(super) fn track() {}
    }

    local::track();
    assert_eq!(local::CARD.model().supported_interfaces[0].url, URL);
}
