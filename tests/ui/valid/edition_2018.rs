//! Has tokens that the macros' own edition reserves, and literals that hold delimiters.
#![allow(dead_code)]

macro_rules! ignore {
    ($($token:tt)*) => {};
}

ignore!(prefix"text" prefix#name ##"guarded"##);

struct Sums;

impl Sums {
    const TEXTS: [&'static str; 4] = ["}\"}", r"}\", r#"}"}"#, "\\"];
    const LETTERS: [char; 5] = ['}', '"', '\'', '\\', 'é'];
    const BYTES: (&'static [u8], u8) = (br##"}"#}"##, b'}');

    fn r#mod<'a>(text: &'a str) -> &'a str {
        text
    }

    /// Is a method.
    #[a2a_card::skill(tags = ["a"], dispatch)]
    fn method() {}
}

const OPENINGS: (&str, char) = ("impl Sums {", '{');

/// Is free.
#[a2a_card::skill(tags = ["a"], dispatch)]
fn free() {}

fn main() {}
