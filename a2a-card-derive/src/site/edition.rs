//! Finds a manifest whose `skills(..)` may name a module as the `use` of Rust 2015 does.

use super::file::SourceFile;
use super::tokens::{lex, nests_at};

/// Whether the attribute is in a crate of that edition, and in no function or macro.
pub fn is_in_module_of_2015() -> bool {
    let is_2015 = std::env::args_os().any(|argument| argument == "--edition=2015");
    is_2015.then(SourceFile::of_attribute).flatten().is_some_and(|file| {
        let tokens = lex(&file.text);
        nests_at(&tokens, file.offset).is_some_and(|nests| {
            nests.iter().rev().skip(1).all(|nest| matches!(nest.header()[..], [.., "mod", _]))
        })
    })
}
