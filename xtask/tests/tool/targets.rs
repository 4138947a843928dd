//! `card --bin`, `--example` and `--lib`.

use std::fs;

use crate::support::{Scratch, agent, edited};

const MAIN: &str = "fn main() {}";
const SKILL: &str = "/// Shares.\n#[a2a_card::skill(tags = [\"a\"])]\npub fn share() {}\n";

/// The name on each card in `folder`, as `file=name`.
fn cards(scratch: &Scratch, folder: &str) -> Vec<String> {
    let files = fs::read_dir(scratch.path(folder)).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut cards = Vec::from_iter(files.filter(|file| file.ends_with(".json")).map(|file| {
        format!("{file}={}", scratch.json(&format!("{folder}/{file}"))["name"].as_str().unwrap())
    }));
    cards.sort();
    cards
}

#[test]
fn a_binary_gets_the_file_that_a_plain_run_gives_it() {
    let scratch = Scratch::library("two-bins", SKILL);
    let sharing = edited(&agent("Night", ""), "interface(", "skills(two_bins::share), interface(");
    scratch.write("src/bin/day.rs", agent("Day", "") + MAIN).write("src/bin/helper.rs", MAIN);
    scratch.write("src/bin/night.rs", sharing + MAIN);
    scratch.card("--bin day").exits(0).never_says("unlisted-skill");
    assert_eq!(cards(&scratch, "."), ["day.agent-card.json=Day"]);
    scratch.card("--bin n* --out -").exits(0).never_says("Looking").says("Night");
    scratch.card("--bins").exits(0);
    scratch.card("--check").exits(0);
    scratch.card("--bin helper").exits(1).says("no card in the selected targets");
    scratch.card("--bin noon").exits(2).says("day, helper, night");

    scratch.write("src/bin/night.rs", MAIN);
    scratch.card("--bin day --out -").exits(1).says("error[unlisted-skill]");

    let namesake = edited(&agent("Day", ""), "Helps", "Differs");
    scratch.write("src/bin/night.rs", namesake + MAIN);
    scratch.write("src/lib.rs", "").card("--bin night").exits(2).says("would both be written");

    scratch
        .write("src/bin/night.rs", MAIN)
        .card("--bin day")
        .exits(0)
        .says("Wrote agent-card.json");
}

#[test]
fn a_binary_that_does_not_build_keeps_its_card() {
    let scratch = Scratch::library("half-built", SKILL);
    scratch.write("src/bin/sound.rs", agent("Sound", "") + MAIN).write("src/bin/broken.rs", "fn");
    scratch.write("agent-card.json", r#"{"name": "Broken"}"#);
    scratch.card("--bin sound").exits(0).says("warning[unlisted-skill]").never_says("error");
    assert_eq!(cards(&scratch, "."), ["agent-card.json=Broken", "sound.agent-card.json=Sound"]);
}

#[test]
fn a_thin_binary_gives_its_librarys_agent() {
    let scratch = Scratch::library("thin", &agent("Desk", ""));
    scratch.write("src/main.rs", "fn main() { thin::desk::greet() }");
    scratch.write("examples/demo.rs", agent("Demo", "") + "fn main() { thin::desk::greet() }");
    for flags in ["--bin thin", "--lib", "--example demo"] {
        scratch.card(flags).exits(0);
        assert_eq!(cards(&scratch, "."), ["agent-card.json=Desk"]);
    }
    assert_eq!(scratch.card("--example demo --out -").exits(0).json()["name"], "Demo");
}

#[test]
fn each_example_has_a_file_of_its_own() {
    let scratch = Scratch::new();
    scratch.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['demos', 'other']").lock();
    scratch.package("other", "beside-demos", "").write("other/src/lib.rs", "");
    scratch.package("demos", "demos", "").write("demos/src/lib.rs", "");
    let manifest =
        edited(&scratch.read("demos/Cargo.toml"), "[dependencies]", "[dev-dependencies]");
    scratch.write("demos/Cargo.toml", manifest);
    scratch.write("demos/examples/one.rs", agent("Desk", "") + MAIN);
    scratch.write("demos/examples/two.rs", agent("Desk", "") + &agent("Till", "") + MAIN);

    scratch.card("--example one").exits(0);
    assert_eq!(cards(&scratch, "demos/examples"), ["one.agent-card.json=Desk"]);
    scratch.card("--examples").exits(0).says("Fresh demos/examples/one.agent-card.json");
    let of_two = ["two.desk.agent-card.json=Desk", "two.till.agent-card.json=Till"];
    assert_eq!(cards(&scratch, "demos/examples")[1..], of_two);

    scratch
        .append("demos/examples/one.rs", SKILL)
        .card("--example one")
        .exits(1)
        .says("add `share`");
}
