//! Refuses a value of the wrong type in our words, where rustc would say "mismatched types".
//!
//! A const fn cannot call a trait's method, so each type that fits has inherent ones. For any
//! other, method lookup goes on through `Deref` to a method whose bound no type meets.
//! rustc prints the paths of these items, so they are not under the macros' private module.

use std::marker::PhantomData;
use std::ops::Deref;

pub struct Value<T>(pub T);

pub struct BareWord;

macro_rules! fitting {
    ($([$($parameters:tt)*] $from:ty => $to:ty: $($method:ident)+;)*) => {$(
        impl<'a, $($parameters)*> Value<$from> {$(
            pub const fn $method(self) -> $to {
                self.0
            }
        )+}
    )*};
}

fitting! {
    [] &'a str => &'a str: text url word;
    [] &'a &'a str => &'a str: text url word;
    [] &'a [&'a str] => &'a [&'a str]: list words;
    [] &'a &'a [&'a str] => &'a [&'a str]: list words;
    [const LEN: usize] &'a [&'a str; LEN] => &'a [&'a str]: list words;
}

pub struct Misfit<T>(PhantomData<fn() -> T>);

impl<T> Deref for Value<T> {
    type Target = Misfit<T>;

    fn deref(&self) -> &Misfit<T> {
        &Misfit(PhantomData)
    }
}

impl<T> Misfit<T> {
    pub fn text(&self) -> &'static str
    where
        T: ConstText,
    {
        T::VALUE
    }

    pub fn url(&self) -> &'static str
    where
        T: ConstUrl,
    {
        T::VALUE
    }

    pub fn list(&self) -> &'static [&'static str]
    where
        T: ConstList,
    {
        T::VALUE
    }

    /// The bound leaves `T` out, so that rustc merges the errors of one list's words.
    /// The binder puts it off until a call.
    pub fn word(&self) -> &'static str
    where
        for<'call> BareWord: QuotedText,
    {
        <BareWord as QuotedText>::VALUE
    }

    pub fn words(&self) -> &'static [&'static str]
    where
        for<'call> BareWord: QuotedList,
    {
        <BareWord as QuotedList>::VALUE
    }
}

#[diagnostic::on_unimplemented(
    message = "this is `{Self}`, but the card needs a const `&str` [not-const]\n\
               help: write a string literal, or name a `const NAME: &str`",
    label = "not a `&str`"
)]
pub trait ConstText {
    const VALUE: &'static str;
}

#[diagnostic::on_unimplemented(
    message = "this is `{Self}`, but the card needs a const `&str` [not-const]\n\
               help: write the production URL here, and move the card at run time with \
               `CARD.at(base_url)`",
    label = "not a `&str`"
)]
pub trait ConstUrl {
    const VALUE: &'static str;
}

#[diagnostic::on_unimplemented(
    message = "this is `{Self}`, but the card needs a const `&[&str]` [not-const]\n\
               help: put texts in `[…]`, borrow an array with `&`, or name a `const NAME: &[&str]`",
    label = "not a `&[&str]`"
)]
pub trait ConstList {
    const VALUE: &'static [&'static str];
}

#[diagnostic::on_unimplemented(
    message = "a bare word must name a const `&str` [wrong-type]\n\
               help: put each word in double quotes",
    label = "names no const `&str`"
)]
pub trait QuotedText {
    const VALUE: &'static str;
}

#[diagnostic::on_unimplemented(
    message = "a bare word must name a const `&[&str]` [wrong-type]\n\
               help: write a list of words in double quotes, as in `[\"parcels\"]`",
    label = "names no const `&[&str]`"
)]
pub trait QuotedList {
    const VALUE: &'static [&'static str];
}
