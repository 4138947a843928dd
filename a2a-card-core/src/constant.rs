//! Refuses a value of the wrong type in our words, where rustc would say "mismatched types".
//!
//! Each function gives its argument back, to be coerced as if it stood alone. It names that type
//! through its trait, so that a value which fails the bound raises no second error.
//! rustc prints the paths of these items, so they are not under the macros' private module.

/// Gives an expression its expected type.
pub struct Typed<T> {
    pub value: T,
}

pub struct Wanted;

// Not written by the macro, which rustc would quote in full under each error.
impl Wanted {
    pub const fn text<T: ConstText<Same = T>>(value: T) -> T::Same {
        value
    }

    pub const fn url<T: ConstUrl<Same = T>>(value: T) -> T::Same {
        value
    }

    /// By reference, as a slice of an array must outlive the call.
    pub const fn list<T: ConstList<Same = T>>(value: &T) -> &T::Same {
        value
    }
}

macro_rules! wanted {
    ($($trait:ident $label:literal $message:literal)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = $label)]
        pub trait $trait {
            type Same: ?Sized;
        }

        // What `&T` coerces to is rustc's to judge, if `T` is itself a reference.
        #[diagnostic::do_not_recommend]
        impl<T: ?Sized> $trait for &&T {
            type Same = Self;
        }
    )*};
}

wanted! {
    ConstText "not a `&str`"
    "this is `{Self}`, but the card needs a const `&str` [not-const]\n\
     help: write a string literal, or name a `const NAME: &str`"

    ConstUrl "not a `&str`"
    "this is `{Self}`, but the card needs a const `&str` [not-const]\n\
     help: write the production URL here, and move the card at run time with `CARD.at(base_url)`"

    ConstList "not a `&[&str]`"
    "this is `{Self}`, but the card needs a const `&[&str]` [not-const]\n\
     help: put texts in `[…]`, or name a `const NAME: &[&str]`"
}

#[diagnostic::do_not_recommend]
impl ConstText for &str {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl ConstUrl for &str {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl ConstList for &[&str] {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl<const LEN: usize> ConstList for &[&str; LEN] {
    type Same = Self;
}

#[diagnostic::do_not_recommend]
impl<const LEN: usize> ConstList for [&str; LEN] {
    type Same = Self;
}
