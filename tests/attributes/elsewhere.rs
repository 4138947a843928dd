//! Definitions that the file which uses them does not show.
#![allow(non_camel_case_types, non_upper_case_globals)]

macro_rules! unchanged {
    ($($item:item)*) => { $($item)* };
}

macro_rules! own_list {
    ($($text:literal)*) => { &[$($text),*] };
}

macro_rules! own_text {
    ($text:literal) => {
        $text
    };
}

pub(crate) use {own_list, own_text, unchanged};

/// Is spelt like a module.
#[derive(Clone, Copy)]
pub struct counter;

impl counter {
    /// Closes.
    #[a2a_card::skill(tags = ["a"])]
    pub fn close() {}

    pub(crate) const fn to_string(self) -> &'static str {
        let _ = self;
        "Counter"
    }
}

pub(crate) mod env {
    pub(crate) const fn var(name: &str) -> &str {
        name
    }
}

pub(crate) trait Preset {
    const VALUE: Self;
}

impl Preset for &str {
    const VALUE: Self = "Preset";
}

pub(crate) const fn preset<T: Preset>() -> T {
    T::VALUE
}
