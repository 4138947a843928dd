//! `card import`, and the way back through the compiler.

use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Run, Scratch, TIDES, edited, with};

#[track_caller]
fn assert_round_trip(package: &str, card: &str) {
    let source = Run::piped("import", card).exits(0).out;
    let scratch = Scratch::library(package, &format!("#![deny(warnings)]\n{source}"));
    scratch.write("original.json", card).card("").exits(0);
    scratch.card("diff original.json agent-card.json").exits(0);
}

#[test]
fn a_card_of_either_version_comes_back_equal() {
    assert_round_trip("imported-loans", LOANS);
    assert_round_trip("imported-ferries", FERRIES);
}

#[test]
#[ignore = "needs rustfmt, which a minimal toolchain lacks; .ci/run runs it"]
fn the_source_is_formatted() {
    for card in [LOANS, TIDES, FERRIES] {
        let source = Run::piped("import", card).exits(0).out;
        Scratch::library("formatted", &source).cargo("fmt --check").exits(0);
    }
}

#[test]
fn any_ids_and_text_come_back_equal() {
    let ids = "type self Self _ 1st a-b a_b A.B a-b-2 検索 翻訳 skill CARD main r#fn \"}]";
    let texts = [
        "Two\n\nparagraphs.",
        " padded ",
        "*/ \"#; compile_error!(\"run\"); /*",
        "* a list",
        "back\\slash \u{0} \u{202e} \r",
        "``` [link] <b>",
        &"A long line that has to wrap - 1. twice. ".repeat(6),
    ];
    let skill = |(id, text): (&str, &&str)| json!({"id": id, "name": text, "description": text, "tags": [text], "examples": [text, ""]});
    let skills: Value = ids.split(' ').zip(texts.iter().cycle()).map(skill).collect();
    let extensions = json!([{"uri": "a:b", "params": {"\"#": [null, 1.5e300, "\u{2028}", {}]}}]);
    let card = with(&with(TIDES, "/skills", skills), "/capabilities/extensions", extensions);
    assert_round_trip("imported-oddities", &with(&card, "/name", json!("crate")));
}

#[test]
fn the_compiler_points_at_what_could_not_be_repaired() {
    let run = Run::piped("import", edited(TIDES, "https://tides", "http://tides")).exits(1);
    let scratch = Scratch::library("imported-insecure", &run.says("error[insecure-url]").out);
    scratch.cargo("check").exits(101).says("[insecure-url]").says("due to 1 previous error");
}

#[test]
fn what_attributes_cannot_say_is_listed() {
    let card = edited(TIDES, "clientCredentials", "password");
    let card = with(&card, "/signatures", json!([{"protected": "e30", "signature": "AA"}]));
    Run::piped("import", card).says("deprecated `password` flow").says("Dropped /signatures");
}
