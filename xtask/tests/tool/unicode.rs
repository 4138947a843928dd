//! Any text comes through the macros unchanged, as a literal and as a const.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;

use crate::support::Scratch;

/// One build holds every case, as a build for each would take minutes.
const CASES: usize = 150;

#[test]
fn any_text_comes_through_both_paths() {
    let strategy = prop::collection::vec(any::<char>(), 0..24);
    let mut runner = TestRunner::deterministic();
    let mut sample = || String::from_iter(strategy.new_tree(&mut runner).unwrap().current());
    let every_ascii = ('\0'..='\u{a0}').collect();
    // The start of a record inside a record must not confuse the search.
    let markers = "\u{10a2a2}cardS1a\u{1f}b\u{1d}\u{10a2a2}cardC1".to_owned();
    let texts = [every_ascii, markers].into_iter().chain((0..CASES).map(|_| sample()));
    // Blank text is an error.
    let texts: Vec<_> = texts.map(|text| text + ".").collect();

    let mut source = String::from(
        "/// Helps.\n#[a2a_card::manifest(name = \"Desk\", interface(url = \"https://a.example\"), \
         max_bytes = 1_000_000)]\npub mod desk {\n",
    );
    for (index, text) in texts.iter().enumerate() {
        source += &format!(
            "#[a2a_card::skill(name = {text:?}, description = {text:?}, tags = [{text:?}])]\n\
             pub fn literal_{index}() {{}}\n\
             const TEXT_{index}: &str = {text:?};\n\
             const LIST_{index}: &[&str] = &[TEXT_{index}];\n\
             #[a2a_card::skill(name = TEXT_{index}, description = TEXT_{index}, tags = LIST_{index})]\n\
             pub fn const_{index}() {{}}\n"
        );
    }
    let scratch = Scratch::library("any-text", &(source + "}"));
    scratch.card("").exits(0);

    let card = scratch.json("agent-card.json");
    let skills = card["skills"].as_array().unwrap();
    assert_eq!(skills.len(), 2 * texts.len());
    for (skill, text) in skills.iter().zip(texts.iter().flat_map(|text| [text, text])) {
        let expected =
            json!({"id": skill["id"], "name": text, "description": text, "tags": [text]});
        assert_eq!(*skill, expected);
    }
}
