//! Has a handler without `self` in each place where one can be. A call of it with the wrong path
//! does not compile.
use a2a_card::{manifest, skill};

macro_rules! keep {
    () => {};
    ($item:item $($rest:tt)*) => { #[cfg(all())] $item keep! { $($rest)* } };
}

use keep;

macro_rules! as_methods {
    ($owner:ty: $($item:item)*) => { impl $owner { keep! { $($item)* } } };
}

macro_rules! free_handler {
    () => {
        /// Is in a rule that a module calls.
        #[skill(tags = ["a"], dispatch)]
        pub fn ruled() {}
    };
}

macro_rules! method_handler {
    () => {
        /// Is in a rule that an impl block calls.
        #[skill(tags = ["a"], dispatch)]
        pub fn ruled_method() {}
    };
}

const TAGS: &[&str] = &["a", "b"];

/// Is free.
#[skill(tags = TAGS, dispatch)]
pub fn free(number: u8) -> u8 {
    number
}

free_handler!();

keep! {
    /// Is in a call.
    #[skill(tags = ["a"], dispatch)]
    pub fn kept() {}
}

as_methods! {
    Sums:
    /// Is put in an impl block.
    #[skill(tags = ["a"], dispatch)]
    pub fn wrapped() {}
}

pub mod inner {
    use super::keep as unseen;

    unseen! {
        /// Is in a macro that its file does not show.
        #[a2a_card::skill(tags = ["a"], dispatch)]
        pub fn hidden() {}
    }

    cfg_if::cfg_if! {
        if #[cfg(any())] {
        } else {
            /// Is in another crate's macro.
            #[a2a_card::skill(tags = ["a"], dispatch)]
            pub fn chosen() {}
        }
    }

    /// Is in a module.
    #[cfg_attr(all(), a2a_card::skill(tags = ["a"], dispatch))]
    pub async fn nested() {}
}

impl Sums {
    /// Is a method.
    #[skill(tags = ["a"], dispatch)]
    fn method(number: u8) -> u8 {
        number
    }

    method_handler!();

    cfg_if::cfg_if! {
        if #[cfg(all())] {
            /// Is in a macro in an impl block.
            #[skill(tags = ["a"], dispatch)]
            pub fn chosen_method() {}
        }
    }
}

pub struct Table<const LEN: usize, Row>(Row);

impl Table<{ 1 + 1 }, fn(u8)>
where
    u8: Copy,
{
    /// Has braces and `fn` in its block's header.
    #[skill(tags = ["a"], dispatch)]
    pub fn row() {}
}

pub trait Count {
    const COUNT_SKILL: a2a_card::Skill;
    fn count();
}

impl Count for Sums {
    /// Is in a trait that has its const.
    #[skill(tags = ["a"], dispatch)]
    fn count() {}
}

/// Does sums.
#[manifest(
    name = "Sums",
    interface(url = "https://a.example"),
    skills(
        free, ruled, kept, inner::chosen, inner::hidden, inner::nested, Sums::wrapped, Sums::method,
        Sums::ruled_method, Sums::chosen_method, Table::row, Sums::count, local::first,
    ),
    dispatch,
)]
impl Sums {
    /// Is collected.
    #[skill(tags = ["a"])]
    fn collected() {}
}

pub struct Sums;

#[allow(non_camel_case_types)]
struct local;

impl local {
    /// Holds a function.
    #[skill(tags = ["a"], dispatch)]
    fn first() {
        /// Is in a body.
        #[skill(tags = ["a"], dispatch)]
        fn second() {}
    }
}
