//! Core reads JSON and URLs and measures spellings itself, to spare every user three libraries.
//! These tests hold it to such libraries.

use a2a_card_core::json::{MAX_DEPTH, Node, Value, parse};
use a2a_card_core::naming::edit_distance;
use a2a_card_core::url::Url;
use fluent_uri::Iri;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const SCALARS: &str = r#"true false null 0 -0 12 1.5 -1e3 2E+2 0.1e-1 "" "a" "é\u00e9" "\/\\\"\b\f\n\r\t"
    "\ud83d\ude00" "\u0000""#;
const NEAR_SCALARS: &str = r#"tru nullx 01 - +1 1. .5 1e 1e999 0x1 NaN "\ud83d" "\ude00" "\ud83dx"
    "\ud83d\u0041" "\u+123" "\u12" "\u12é" "\x" "\'" "\é" "a 'a' , : ] } [ { /**/"#;
const URL_PARTS: &str = "a B 0 80 65535 65536 . - + _ ~ ! ; = : : / / // :// ? # @ [ ] % %2 %2f %é \
    é ^ | \\ \" < \u{7f} \u{9f} \u{e000} \u{fdd0} \u{fff0} \u{1fffe} \u{10000} \u{e0001} \u{e1000} \
    \u{f0000} \u{10ffff} [::1] [v1.a] [v.a] [v1.] [v1.%41]";
const ADDRESS_PARTS: &str =
    "1: 1: 1:2:3: 0:0:0:0: :: : 1 abcd 00001 fffff g 1.2.3.4 01.2.3.4 1.2.3 256.1.1.1";

fn word(words: &'static str) -> impl Strategy<Value = String> {
    select(Vec::from_iter(words.split_ascii_whitespace())).prop_map(String::from)
}

fn joined(words: &'static str) -> impl Strategy<Value = String> {
    vec(word(words), 0..7).prop_map(|parts| parts.concat())
}

fn nearly_json() -> impl Strategy<Value = String> {
    let raw = select(&["\"\t\"", "\"\u{7f}\"", "\u{a0}1", "\u{c}1", " \r\n1\t", ""][..]);
    let leaf =
        prop_oneof![12 => word(SCALARS), 2 => word(NEAR_SCALARS), 1 => raw.prop_map(String::from)];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let comma = || prop_oneof![9 => Just(", "), 1 => Just(" ")];
        let key = prop_oneof![9 => word(r#""a" "b" "\u0063""#), 1 => word(SCALARS)];
        let member = (key, inner.clone()).prop_map(|(key, value)| format!("{key} :{value}"));
        prop_oneof![
            (vec(inner, 0..4), comma()).prop_map(|(items, by)| format!("[{}]", items.join(by))),
            (vec(member, 0..4), comma()).prop_map(|(items, by)| format!("{{{}}}", items.join(by))),
        ]
    })
}

fn by_serde(text: &str) -> Option<serde_json::Value> {
    serde_json::from_str(text).ok()
}

/// Each value and key is what the text at its place says.
fn assert_placed(node: &Node, text: &str) {
    let at = |start: u32, end: u32| by_serde(&text[start as usize..end as usize]);
    assert_eq!(at(node.place.start, node.place.end), by_serde(&node.to_compact()));
    node.items().iter().for_each(|item| assert_placed(item, text));
    for member in node.members() {
        assert_eq!(at(member.place.start, member.place.end), Some(member.key.as_str().into()));
        assert_placed(&member.node, text);
    }
    if let Value::Number(digits) = &node.value {
        assert_eq!(digits, &text[node.place.start as usize..node.place.end as usize]);
    }
}

type Parts<'a> = (&'a str, &'a str, Option<u16>, &'a str);

fn by_fluent_uri(text: &str) -> Option<Parts<'_>> {
    let iri = Iri::parse(text).ok()?;
    let authority = iri.authority().filter(|authority| !authority.host().is_empty())?;
    let port = authority.port_to_u16().ok()?;
    Some((iri.scheme().as_str(), authority.host(), port, iri.path().as_str()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn json_is_read_as_serde_json_reads_it(text in nearly_json()) {
        match parse(&text, MAX_DEPTH) {
            Ok(node) => {
                prop_assert!(by_serde(&text).is_some());
                prop_assert_eq!(by_serde(&node.to_compact()), by_serde(&text));
                assert_placed(&node, &text);
            }
            Err(error) => {
                prop_assert_eq!(by_serde(&text), None);
                prop_assert!(text.get(error.place.start as usize..error.place.end as usize).is_some());
            }
        }
    }

    #[test]
    fn a_url_is_read_as_fluent_uri_reads_it(parts in joined(URL_PARTS), address in joined(ADDRESS_PARTS)) {
        for text in [
            format!("https://{parts}"),
            format!("{parts}://a.example"),
            format!("https://a.example{parts}"),
            format!("https://a.example?{parts}"),
            format!("https://[{address}]:1"),
        ] {
            let url = Url::parse(&text).ok();
            let parts = url.map(|url| (url.scheme, url.host, url.port, url.path));
            prop_assert_eq!(parts, by_fluent_uri(&text), "{}", text);
        }
    }

    #[test]
    fn spellings_are_as_far_apart_as_strsim_says(one in joined("a b c é"), other in joined("a b c é")) {
        prop_assert_eq!(edit_distance(&one, &other), strsim::osa_distance(&one, &other));
    }
}
