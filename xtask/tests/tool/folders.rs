//! Several cards as one thing: folders of them, and `duplicate-agent`.

use std::fs;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64URL;
use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Run, Scratch, TIDES, agent, edited, with};

pub const RULE: &str = "duplicate-agent";
const SIGN: &str = "sign --key key.jwk";

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).into_iter().flatten();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// The folder `cards`, with two agents, an extended card that is over the size limit, and a key set.
fn cards() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("key.jwk", include_str!("../fixtures/stored/test-only.jwk"));
    scratch.write("cards/jwks.json", include_str!("../fixtures/stored/test-only.jwks.json"));
    scratch.write("cards/a.json", TIDES).write("cards/b.json", LOANS);
    let extended = with(TIDES, "/skills/1/description", json!("Hidden. ".repeat(2000)));
    scratch.write("cards/a.extended.json", extended);
    scratch
}

#[test]
fn a_folder_is_validated_signed_and_verified_without_its_extended_cards() {
    let scratch = cards();
    let checked =
        |flags: &str| scratch.card(&format!("validate --deny-warnings cards {flags}")).exits(0).err;
    assert_eq!(checked("").matches("Checked").count(), 2);
    assert_eq!(checked("--extended").matches("Checked").count(), 3);

    scratch.card(&format!("{SIGN} cards --out signed")).exits(0).never_says("extended");
    assert_eq!(
        names(&scratch, "signed"),
        ["loan-desk.agent-card.json", "tide-tables.agent-card.json"]
    );
    scratch.card(&format!("{SIGN} cards --extended --out all/")).exits(0).never_says(RULE);
    assert!(scratch.read("all/tide-tables.agent-card.extended.json").contains("Hidden."));
    scratch.card(&format!("{SIGN} cards/a.json --out one/")).exits(0);
    assert_eq!(names(&scratch, "one"), ["tide-tables.agent-card.json"]);

    let run =
        scratch.card(&format!("{SIGN} cards --out one/")).exits(0).never_says("is no card of");
    run.says("Wrote one/loan-desk.agent-card.json");
    scratch
        .card(&format!("{SIGN} cards/b.json cards/b.json --out one/"))
        .says("tide-tables.agent-card.json is no card of");

    let verify = |folder| scratch.card(&format!("verify --jwks cards/jwks.json {folder}"));
    assert_eq!(verify("all").exits(0).out.lines().count(), 2);
    scratch.write("signed/a.json", TIDES);
    let run = verify("signed").exits(1).says("signed/a.json: the card is not signed");
    assert_eq!(run.out.lines().count(), 2);
    scratch.write("empty/notes.txt", "");
    verify("empty").exits(2).says("there is no card in empty");
}

#[test]
fn if_one_card_cannot_be_signed_or_written_none_is() {
    let scratch = cards();
    let sign = |out| scratch.card(&format!("{SIGN} cards --out {out}"));
    for out in ["-", "one.json"] {
        assert_eq!(sign(out).exits(2).says("give `--out` a folder").out, "");
    }
    scratch.write("cards/c.json", with(TIDES, "/name", Value::Null));
    sign("signed/").exits(1).says("missing-field");
    scratch.write("cards/c.json", edited(TIDES, "Tide Tables", "tide-tables"));
    sign("signed/").exits(2).says("cards/a.json and cards/c.json would both be written");
    assert_eq!(names(&scratch, "signed"), [""; 0]);

    fs::remove_file(scratch.path("cards/c.json")).unwrap();
    let locked = "signed/loan-desk.agent-card.json";
    scratch.write(locked, "old").make_read_only(locked);
    sign("signed").exits(2).says("read-only");
    assert_eq!(names(&scratch, "signed").len(), 1);
}

#[test]
fn jku_goes_into_the_signature() {
    let (scratch, url) = (cards(), "https://tides.example.org/jwks.json");
    let sign = |url| scratch.card(&format!("{SIGN} cards/a.json --jku {url}"));
    let signed = sign(url).exits(0);
    let header = BASE64URL.decode(signed.json()["signatures"][0]["protected"].as_str().unwrap());
    assert_eq!(serde_json::from_slice::<Value>(&header.unwrap()).unwrap()["jku"], url);
    // Ed25519 is deterministic.
    assert_eq!(signed.out, include_str!("../fixtures/stored/tides.jku-signed.json"));
    scratch
        .write("signed.json", signed.out)
        .card("verify --jwks cards/jwks.json signed.json")
        .exits(0);
    sign("http://tides.example.org/jwks.json").exits(2).says("https://");
    sign("https://me:hunter2@tides.example.org").exits(2).never_says("hunter2");
}

#[test]
fn two_agents_may_not_share_a_name_or_a_url() {
    let other = TIDES.replace("Tide Tables", "Other").replace("//tides.", "//other.");
    let at = |url: &str| with(&other, "/supportedInterfaces/1/url", json!(url));
    let claiming = edited(TIDES, "streaming", "extendedAgentCard");
    let rest = "https://tides.example.org/rest";
    for (one, another, pointer) in [
        (TIDES, TIDES.to_owned(), Some("/name")),
        (TIDES, edited(&other, "Other", "tide tables"), Some("/name")),
        (TIDES, at("https://TIDES.example.org:443/rpc/"), Some("/supportedInterfaces/1/url")),
        (TIDES, with(FERRIES, "/url", json!(rest)), Some("/url")),
        (TIDES, with(&at(rest), "/supportedInterfaces/1/tenant", json!("eu")), None),
        (TIDES, other.clone(), None),
        (&claiming, claiming.clone(), Some("/name")),
        (
            &with(&claiming, "/skills/1", Value::Null),
            claiming.replace("//tides.", "//other."),
            Some("/name"),
        ),
        // Its extended card, whatever the file is called.
        (&with(&claiming, "/skills/1", Value::Null), claiming.clone(), None),
    ] {
        let scratch = Scratch::new();
        let run =
            scratch.write("a.json", one).write("b.json", another).card("validate . --format json");
        let found = Vec::from_iter(
            run.exits(0)
                .json()
                .as_array()
                .unwrap()
                .iter()
                .map(|it| json!([it["rule"], it["pointer"]])),
        );
        assert_eq!(found, Vec::from_iter(pointer.map(|pointer| json!([RULE, pointer]))));
        scratch.card("validate --deny-warnings a.json b.json").exits(pointer.is_some().into());
        scratch.card("validate --deny-warnings --allow duplicate-agent a.json b.json").exits(0);
    }
}

#[test]
fn card_writes_a_folder_and_warns_of_a_copied_agent() {
    let hidden = "/// Audits.\n#[a2a_card::skill(tags = [\"a\"], extended)]\npub fn audit() {}\n";
    let day = agent("Day Desk", hidden);
    let scratch = Scratch::library("released", &(day.clone() + &agent("Night", "")));
    let warning = "this URL is also that of `Day Desk` (src/lib.rs:2)";
    scratch.card("--out dist").exits(0).says("warning[duplicate-agent]").says(warning);
    assert_eq!(names(&scratch, "dist"), ["day-desk.agent-card.json", "night.agent-card.json"]);
    assert!(!scratch.read("dist/day-desk.agent-card.json").contains("audit"));
    scratch.card("--out dist --check --allow duplicate-agent").exits(0).never_says(RULE);
    scratch.card("--out private/ --extended").exits(0);
    assert_eq!(names(&scratch, "private"), ["day-desk.agent-card.extended.json"]);

    scratch
        .write("src/lib.rs", &day)
        .card("--out dist")
        .exits(0)
        .says("--> dist/night.agent-card.json");
    scratch.card("--out dist --check").exits(1).says("error[no-card]");

    let namesake = edited(&agent("Night", ""), "\"Night\"", "\"day desk\"");
    scratch
        .write("src/lib.rs", day + &namesake)
        .card("--out new/")
        .exits(2)
        .says("would both be written");
    assert_eq!(names(&scratch, "new"), [""; 0]);
}

#[test]
fn the_manuals_commands_release_a_workspace() {
    let (_, section) = include_str!("../../../docs/commands.md").split_once("## Folders").unwrap();
    let script = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    let night = edited(&agent("Night", ""), "a.example", "b.example");
    let scratch = Scratch::library("releasing", &(agent("Day", "") + &night));
    scratch.write("jwks.json", include_str!("../fixtures/stored/test-only.jwks.json"));
    let tool = format!("{:?} card", env!("CARGO_BIN_EXE_cargo-a2a-card"));
    let mut shell = scratch.command("sh", "-ec");
    shell.arg(script.replace("cargo xtask card", &tool));
    shell.env("CARD_KEY", include_str!("../fixtures/stored/test-only.jwk"));
    Run::of(&mut shell, "")
        .exits(0)
        .says("site/cards/night.agent-card.json is signed")
        .never_says("warning");
}
