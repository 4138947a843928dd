//! `card search`, and the cards that it and `findable` are tested on.

mod embeddings;
pub mod findable;
mod manual;
mod queries;

use serde_json::{Value, json};

use crate::support::{FERRIES, Run, Scratch, TIDES, edited, with};

fn skill(id: &str, description: &str, examples: &[&str]) -> Value {
    json!({"id": id, "name": id, "description": description, "tags": ["desk"], "examples": examples})
}

fn card(name: &str, skills: &[Value]) -> String {
    let card = with(&with(TIDES, "/name", json!(name)), "/description", json!("Helps."));
    format!("{:#}", crate::support::parsed(&with(&card, "/skills", json!(skills))))
}

/// The folder `cards`, with two agents of which the refunds' is carelessly described.
fn desks() -> Scratch {
    let parcels = [
        skill("track", "Says where a parcel is.", &["Where is my parcel?", "Track parcel RR123"]),
        skill("send", "Books a courier for a parcel.", &["Book a courier", "A courier today"]),
    ];
    let billing = [
        skill("invoice", "Sends an invoice for money owed.", &["Invoice my customer", "3"]),
        skill("reverse", "Undoes a transaction.", &["I want my money", "Parcel lost, repay me"]),
        skill("total", "Adds numbers.", &["[1, 2]", r#"{"words": "are no prose"}"#, "RR123"]),
    ];
    let scratch = Scratch::new();
    scratch.write("cards/parcels.json", card("Parcels", &parcels));
    scratch.write("cards/billing.json", card("Billing", &billing));
    scratch
}

fn search(scratch: &Scratch, words: &str, flags: &str) -> Run {
    Run::of(scratch.tool("search").arg(words).args(flags.split_whitespace()), "")
}

#[track_caller]
fn found(scratch: &Scratch, words: &str, flags: &str) -> Vec<String> {
    let hits = search(scratch, words, &format!("{flags} --format json")).exits(0).json();
    hits.as_array().unwrap().iter().map(|hit| hit["skill"].as_str().unwrap().into()).collect()
}

#[test]
fn it_ranks_the_skills_that_match_and_says_why() {
    let scratch = desks();
    let hits = search(&scratch, "the BOOKING of couriers", "cards --format json").exits(0).json();
    let matches = json!([
        {"word": "booking", "field": "description"}, {"word": "booking", "field": "examples"},
        {"word": "couriers", "field": "description"}, {"word": "couriers", "field": "examples"},
    ]);
    let score = hits[0]["score"].as_f64().unwrap();
    assert_eq!(
        hits,
        json!([{"agent": "Parcels", "skill": "send", "score": score, "matches": matches}])
    );

    assert_eq!(found(&scratch, "parcel", "cards"), ["track", "send", "reverse"]);
    assert_eq!(found(&scratch, "parcel", "cards --top 1"), ["track"]);
    assert_eq!(
        found(&scratch, "parcel", "cards --fields name,description,tags"),
        ["track", "send"]
    );
    assert_eq!(found(&scratch, "parcel", "cards --fields tags"), [""; 0]);
    let run = search(&scratch, "track parcels", "cards").exits(0).says("`track` of `Parcels`");
    run.says("`parcels` in description, examples, agentName")
        .says("5 skills of 2 cards: 3 matched");
    search(&scratch, "where is it", "cards").exits(0).says("only words that a search drops");
    search(&scratch, " ", "cards").exits(2).says("no words");
}

#[test]
fn it_finds_words_in_any_script_and_inside_an_id() {
    let skills = [
        skill("billing.getInvoice", "Réserve un café.", &[]),
        skill("weather", "查询明天北京的天气预报", &[]),
        skill("parcel", "荷物の配達状況を確認します", &[]),
    ];
    let scratch = Scratch::new();
    scratch.write("card.json", card("Desk", &skills));
    for (words, id) in [
        ("invoices", "billing.getInvoice"),
        ("CAFE", "billing.getInvoice"),
        ("上海的天气怎么样", "weather"),
        ("私の荷物はどこ", "parcel"),
    ] {
        assert_eq!(found(&scratch, words, "card.json"), [id]);
    }
}

#[test]
fn a_folder_gives_its_public_cards_of_any_version_and_with_any_errors() {
    let scratch = Scratch::new();
    let careless = with(&with(TIDES, "/skills/0/tags", json!("flood")), "/version", Value::Null);
    scratch.write("cards/tides.json", careless).write("cards/FERRIES.JSON", FERRIES);
    scratch.write("cards/tides.extended.json", edited(TIDES, "low-water", "secret"));
    scratch.write("cards/jwks.json", include_str!("../fixtures/stored/test-only.jwks.json"));
    scratch.write("cards/._tides.json", [0, 5]).write("cards/notes.txt", "");
    assert_eq!(found(&scratch, "flood", "cards ./cards/tides.json"), ["high-water"]);
    assert_ne!(found(&scratch, "ferries", "cards"), [""; 0]);
    assert_eq!(found(&scratch, "secret", "cards"), [""; 0]);
    assert_eq!(found(&scratch, "secret", "cards/tides.extended.json"), ["secret"]);

    scratch.write("empty/notes.txt", "").write("bare.json", with(TIDES, "/skills", json!([])));
    search(&scratch, "tide", "empty").exits(2).says("there is no card in empty");
    search(&scratch, "tide", "cards bare.json").exits(0).says("warning: bare.json has no skill");
    search(&scratch, "tide", "bare.json --among cards").exits(1).says("no INPUT has a skill");
    scratch.write("cards/cut.json", &TIDES[..40]);
    search(&scratch, "tide", "cards").exits(1).says("invalid-json").says("cut.json");
}

#[test]
fn a_card_whose_texts_would_be_repeated_without_end_is_refused() {
    let scratch = Scratch::new();
    let many = card("Desk", &vec![skill("a", "b", &[]); 200]);
    for (pointer, length) in [("/description", 100_000), ("/name", 1001), ("/skills/0/id", 1001)] {
        scratch.write("card.json", with(&many, pointer, json!("x".repeat(length))));
        search(&scratch, "x", "card.json").exits(1).says("over 1");
    }
}

#[test]
fn no_text_drives_the_terminal() {
    let hostile = "tide\u{1b}[2J\u{9b}\r\n::error::\u{202e} ##[group]";
    let mut one = skill(hostile, hostile, &[hostile, "rare words", "rare things"]);
    one["tags"] = json!([hostile]);
    let scratch = Scratch::new();
    scratch.write("card.json", card(hostile, &[one, skill("other", hostile, &["tide tide"])]));
    scratch.write("q.csv", format!("query,skill\n\"unheard {hostile}\",other\nunheard,other"));
    let mut runs = Vec::from(
        ["human", "json"].map(|it| search(&scratch, hostile, &format!("card.json --format {it}"))),
    );
    for flags in ["", "--queries q.csv"] {
        let run =
            |format| scratch.card(&format!("findable card.json --top 1 {flags} --format {format}"));
        runs.extend(["human", "json", "github"].map(run));
    }
    for run in runs {
        let text = run.out + &run.err;
        assert!(text.contains("[2J") && !text.contains("##["), "{text}");
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\r', '\u{202e}']), "{text}");
        assert!(!text.contains("\n::error::"), "{text}");
    }
}
