//! Lists handlers by paths from the crate's root, from its own module and from a function.
#![deny(unused_imports)]
#![allow(dead_code)]

extern crate a2a_card;

mod billing {
    /// Refunds.
    #[::a2a_card::skill(tags = ["a"])]
    pub fn refund() {}
}

mod till {}

mod desk {
    mod till {
        /// Opens.
        #[::a2a_card::skill(tags = ["a"])]
        pub fn open() {}
    }

    /// A desk.
    #[::a2a_card::manifest(
        name = "Desk",
        interface(url = "https://a.example"),
        skills(::billing::refund, #[cfg(all())] till::open, #[cfg(any())] absent::handler)
    )]
    struct Desk;
}

fn main() {
    mod till {
        /// Closes.
        #[::a2a_card::skill(tags = ["a"])]
        pub fn close() {}
    }

    /// A desk.
    #[::a2a_card::manifest(name = "Desk", interface(url = "https://a.example"), skills(till::close))]
    struct Desk;
}
