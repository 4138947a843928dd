//! A manifest under `cfg_attr`, inside another. `test` is the predicate that holds.

use crate::ids;

/// A desk.
#[a2a_card::manifest(name = "Desk", interface(url = "https://a.example"))]
#[a2a_card::manifest(name = "Desk", interface(url = "https://a.example"), card = SECOND)]
pub mod outer {
    use a2a_card::{manifest, skill};

    /// A desk.
    pub struct Desk;

    /// A desk.
    #[cfg_attr(test, manifest(name = "Desk", interface(url = "https://a.example")))]
    impl Desk {
        /// Works.
        #[skill(tags = ["a"])]
        pub fn own() {}
    }

    /// A desk.
    #[cfg_attr(not(test), manifest(name = "Desk", interface(url = "https://a.example")))]
    impl Desk {
        /// Works.
        #[skill(tags = ["a"])]
        pub fn impl_off() {}
    }

    /// A desk.
    #[cfg_attr(not(test), manifest(name = "Off"))]
    #[cfg_attr(
        test,
        rustfmt::skip,
        cfg_attr(all(), ::a2a_card::manifest(name = "Desk", interface(url = "https://a.example")))
    )]
    pub mod on {
        /// Works.
        #[a2a_card::skill(tags = ["a"])]
        pub fn own() {}
    }

    /// A desk.
    #[cfg_attr(
        test,
        cfg_attr(
            not(test),
            a2a_card::manifest(name = "Desk", interface(url = "https://a.example"))
        )
    )]
    pub mod off {
        /// Works.
        #[a2a_card::skill(tags = ["a"])]
        pub fn module_off() {}

        /// A desk.
        #[cfg_attr(test, a2a_card::manifest(name = "Desk", interface(url = "https://a.example")))]
        pub mod deeper {
            /// Shares its id with a skill of the outer card.
            #[a2a_card::skill(tags = ["a"])]
            pub fn last() {}
        }
    }

    /// Works.
    #[skill(tags = ["a"])]
    pub fn last() {}
}

#[test]
fn an_active_manifest_keeps_its_skills() {
    assert_eq!(ids(outer::Desk::CARD), ["own"]);
    assert_eq!(ids(outer::on::CARD), ["own"]);
    assert_eq!(ids(outer::off::deeper::CARD), ["last"]);
}

#[test]
fn an_inactive_manifest_leaves_them_to_the_outer_ones() {
    assert_eq!(ids(outer::CARD), ["impl-off", "module-off", "last"]);
    assert_eq!(ids(outer::SECOND), ids(outer::CARD));
    assert_eq!(outer::Desk::IMPL_OFF_SKILL.id(), "impl-off");
}
