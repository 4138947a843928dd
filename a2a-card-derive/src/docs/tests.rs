//! What each form of link becomes.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use quote::quote;

use super::summary::{Summary, summary};
use crate::item::Item;

fn described(comment: &str) -> String {
    let lines = comment.split('\n');
    match summary(&Item::scan(quote!(#(#[doc = #lines])* fn handler() {})).attributes) {
        Summary::Text(text, _) => text,
        _ => panic!("{comment:?} gives no description"),
    }
}

#[test]
fn a_link_to_an_item_becomes_its_text() {
    for (comment, expected) in [
        ("Books a [`Rental`], or a [Rental].", "Books a Rental, or a Rental."),
        ("An [error](crate::Error) or [two](Error \"Title\").", "An error or two."),
        ("A [`Vec<T>`][vec], [text][Self::x] and [`Foo`][].", "A Vec<T>, text and Foo."),
        (
            "[`struct@Foo`] [fn@foo] [`foo()`] [foo()] [`vec!`] [vec!]",
            "Foo foo foo() foo() vec! vec!",
        ),
        (
            "[`HashMap<K, V>`] [`Vec::<T>::new`] [`&str`] [`vec![]`]",
            "HashMap<K, V> Vec::<T>::new &str vec![]",
        ),
        (
            "[crate::desk] [check_window] [MAX_DAYS] [u8] [`r#type`]",
            "crate::desk check_window MAX_DAYS u8 r#type",
        ),
        ("[`Foo#examples`] [how](#examples) [it](../struct.Foo.html#x)", "Foo how it"),
        (
            "[the `Foo` type](<Foo>) [call](foo()) [`a[0]`](Foo) [a [b] c](Foo)",
            "the Foo type call a[0] a [b] c",
        ),
        ("[`Rental`]s, un[`Done`], re[try](crate::retry)", "Rentals, unDone, retry"),
        ("([Foo]/[Bar]) _[Foo]_ [[Foo]] 见[Café]。", "(Foo/Bar) _Foo_ [Foo] 见Café。"),
        ("A [wrapped\nlink](Foo) and [`Foo`](not a link).", "A wrapped link and Foo(not a link)."),
        ("A lone ` and [Foo].", "A lone ` and Foo."),
    ] {
        assert_eq!(described(comment), expected);
    }
}

#[test]
fn prose_code_and_web_addresses_stay() {
    for comment in [
        "a[0] a[i] m[N][M] grid[row][column] a[Self::LAST] rows()[Index] calls[i](request)",
        "[1, 2] [optional] [TODO] [x] [ ] [] [1] [1][2] [^note] [two words] [Warning!] [a@b]",
        "&[u8] vec![Foo] #[derive] #[tokio::main] [`1 + 2`] [a<b] [x][y] [WIP][RFC]",
        "`[Foo]` and ``a ` [`Foo`] b`` and `code`",
        r"\[Foo] and [Foo\] and [Foo",
        "[`spec`](https://a.example/x_(y)) [Mail](mailto:a@a.example) [Terms](/terms)",
        "[Docs](https://docs.rs/a/struct.Foo.html) [Site](a.example/index.html) ![Logo](logo.png)",
        "[](Foo)",
    ] {
        assert_eq!(described(comment), comment);
    }
}

#[test]
fn definitions_anywhere_in_the_comment_count() {
    for (comment, expected) in [
        (
            "A [rental] and [Two  Words].\n\nMore.\n\n[rental]: Rental\n[two words]:\ncrate::x",
            "A rental and Two  Words.",
        ),
        ("A [list][1].\n\n[1]: <Vec> \"Title\"\n[1]: https://a.example", "A list."),
        ("[rental]: Rental\n\nA [rental].", "A rental."),
        (
            "See [the spec][s], or [s].\n\n[s]: https://a.example",
            "See [the spec](https://a.example), or s.",
        ),
        ("An [option].\n\n```\n\n[option]: Foo\n```", "An [option]."),
        ("An [option].\n\nProse\n[option]: Foo", "An [option]."),
        ("An [option].\n\n[option]: is no definition", "An [option]."),
        ("A note[^1].\n\n[^1]: Foo", "A note[^1]."),
    ] {
        assert_eq!(described(comment), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_line_only_loses_characters(
        parts in prop::collection::vec(
            select(&["[", "[", "]", "]", "(", ")", "`", "\\", "<", ">", "\"", "#", "!", " ", "é", "r", "Foo", "::", "fn@"][..]),
            0..24,
        ),
    ) {
        let line = format!("A {}.", parts.concat());
        let mut written = line.chars();
        prop_assert!(described(&line).chars().all(|letter| written.any(|other| other == letter)));
    }
}
