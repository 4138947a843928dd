//! `card import`, and the way back through the compiler.

use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Response, Run, Scratch, Server, TIDES, edited, with};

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
    let card = with(TIDES, "/signatures", json!([{"protected": "e30", "signature": "AA"}]));
    Run::piped("import", card).exits(0).says("Dropped /signatures");
}

#[test]
fn the_status_is_1_when_the_source_cannot_compile() {
    let unused_scheme =
        with(&edited(TIDES, "clientCredentials", "password"), "/securityRequirements", Value::Null);
    let deep = (0..124).fold(json!(1), |inner, _| json!({"a": inner})).to_string();
    let deep = format!(r#""extensions": [{{"uri": "a:b", "params": {deep}}}]"#);
    let scratch = Scratch::library("imported-faults", "");
    for (card, rule) in [
        (edited(TIDES, "clientCredentials", "password"), "deprecated-flow"),
        (unused_scheme, "deprecated-flow"),
        (edited(TIDES, r#""streaming": true"#, &deep), "invalid-json"),
        (with(TIDES, "/capabilities/extensions", json!([{"required": true}])), "missing-field"),
        (with(FERRIES, "/skills", json!(["find-ferry"])), "missing-tags"),
    ] {
        let source = Run::piped("import", card).exits(1).out;
        let check = scratch.write("src/lib.rs", source).cargo("check").exits(101);
        check.says(&format!("[{rule}]")).says("due to 1 previous error");
    }
    let local = TIDES.replace("https://tides.example.org", "http://localhost:8080");
    let server = Server::start(move |_| Response::new(200, &local));
    scratch.card(&format!("import {}", server.origin)).exits(1).says("error[insecure-url]");
}

#[test]
fn a_skill_given_by_name_gets_a_stub() {
    let card = with(FERRIES, "/skills", json!(["find-ferry", "Book a crossing"]));
    let run = Run::piped("import", card).exits(1);
    run.says("/// Find ferry\n    #[skill(tags = [])]\n    pub fn find_ferry()")
        .says("fn book_a_crossing()");
}

#[test]
fn a_card_that_needs_repairs_comes_back_equal() {
    let mut card = edited(&edited(FERRIES, "text/plain", "text"), "HTTP+JSON", "rest");
    for (pointer, value) in [
        ("/capabilities/stateTransitionHistory", json!(true)),
        ("/defaultOutputModes", Value::Null),
        ("/documentationUrl", json!("")),
        ("/extensions", json!([{"uri": "a:b", "required": true}])),
        ("/signatures", json!([{"protected": "e30", "signature": "AA"}])),
        ("/skills/0/tags", json!("ferry")),
        ("/skills/0/inputSchema", json!({"type": "object"})),
    ] {
        card = with(&card, pointer, value);
    }
    assert_round_trip("imported-repairs", &card);
}
