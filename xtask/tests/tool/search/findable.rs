//! `card findable`

use serde_json::{Value, json};

use super::{card, desks, skill};
use crate::support::{Run, Scratch, agent, edited};

pub const RULES: [&str; 2] = ["hard-to-find", "not-found"];

const QUERIES: &str = "query,skill\n\
    where is my parcel,track\n\
    refund my order,reverse\n\
    Refunds of money,reverse\n\
    cancel the order,reverse\n\
    order a courier,send\n";

pub fn row(run: &Run, id: &str) -> Value {
    let skills = run.json()["skills"].as_array().unwrap().clone();
    skills.into_iter().find(|skill| skill["skill"] == id).unwrap()
}

#[test]
fn each_example_in_prose_is_searched_for_without_itself() {
    let scratch = desks();
    let run = scratch.card("findable cards --format json").exits(0).says("warning[hard-to-find]");
    assert_eq!(["queries", "first", "top"].map(|key| run.json()[key].clone()), [7, 5, 5]);
    let rivals = json!([
        {"agent": "Billing", "skill": "invoice", "queries": 1},
        {"agent": "Parcels", "skill": "track", "queries": 1},
    ]);
    let reverse = json!({
        "agent": "Billing", "skill": "reverse", "queries": 2, "first": 0, "top": 0,
        "rivals": rivals, "suggestedTags": [],
    });
    assert_eq!(row(&run, "reverse"), reverse);
    assert_eq!(row(&run, "total")["queries"], 0);

    let run = scratch.card("findable cards").exits(0);
    assert_eq!(run.out.matches("warning[hard-to-find]").count(), 1);
    let run = run.says("`reverse` of `Billing` is not in the top 3 for 2 of its 2 examples");
    let run = run.says("`total` of `Billing` is not tested").says("`invoice` of `Billing` takes 1");
    run.says("4 of 5 skills tested, with 7 examples: first for 5 (71%)");
    scratch.card("findable cards --deny-warnings --allow hard-to-find").exits(0);

    let text = scratch.read("cards/billing.json");
    let run = scratch.card("findable cards --deny-warnings --format github").exits(1);
    let (_, rest) = run.out.split_once("::warning file=cards/billing.json,line=").unwrap();
    let line: usize = rest.split_once(",title=hard-to-find::").unwrap().0.parse().unwrap();
    assert!(text.lines().nth(line).unwrap().contains("Undoes a transaction"), "{line}");
}

#[test]
fn a_repeated_example_does_not_find_itself_and_one_miss_is_no_warning() {
    let skills = [skill("a", "One.", &["zebra", "zebra"]), skill("b", "Two.", &["okapi"])];
    let run = Run::piped("findable --format json", card("Desk", &skills)).exits(0);
    assert_eq!(run.json()["top"], 0);
    assert_eq!(run.err.matches("warning[hard-to-find]: `a`").count(), 1);
    run.never_says("`b`");
}

#[test]
fn a_tie_is_a_miss_and_cards_among_are_not_judged() {
    let scratch = desks();
    scratch.write("q.csv", "query,skill\ntrack it,track");
    scratch.write("copy.json", scratch.read("cards/parcels.json"));
    let run = |flags: &str| {
        scratch.card(&format!("findable cards/parcels.json --queries q.csv --format json {flags}"))
    };
    assert_eq!(run("--among cards").exits(0).json()["first"], 1);
    let tied = run("--among cards --among copy.json").exits(0);
    assert_eq!([&tied.json()["first"], &tied.json()["top"]], [0, 1]);
    assert_eq!(tied.json()["skills"].as_array().unwrap().len(), 2);
    run("--among copy.json --top 1").exits(1).says("it is number 2").says("takes its own queries");
}

#[test]
fn a_query_that_misses_is_an_error_unless_a_share_is_asked_for() {
    let scratch = desks();
    scratch.write("q.csv", QUERIES);
    let run = |flags: &str| scratch.card(&format!("findable cards --queries q.csv {flags}"));
    let missed = run("").exits(1).says("`refund my order` (q.csv:3): it does not match");
    assert_eq!(missed.out.matches("error[not-found]").count(), 2);
    assert_eq!(run("--format json").exits(1).json()["top"], 3);
    run("--format github").exits(1).says("::error file=cards/billing.json,line=");
    run("--fail-under 60").exits(0).never_says("not-found");
    assert_eq!(
        run("--fail-under 60.5% --format json").exits(1).says("3 of 5 queries").json()["queries"],
        5
    );
    run("--fail-under 101").exits(2);
    run("--fail-under 0.8").exits(2).says("per cent");
    scratch.card("findable cards q.csv").exits(2).says("--queries");
    scratch.card("search refund my order").exits(2).says("in quotes");
    run("--top 0").exits(2);
    let untestable = card("Desk", &[skill("a", "One.", &[])]);
    Run::piped("findable", &untestable).exits(0).says("0 of 1 skill tested");
    Run::piped("findable --fail-under 50", untestable).exits(1).says("no skill has an example");
}

#[test]
fn a_suggested_tag_is_asked_for_twice_is_rare_and_is_new() {
    let scratch = desks();
    // `order` is asked of two other skills, `money` is on this one, and `cancel` comes once.
    scratch.write("q.csv", format!("{QUERIES}order an invoice,invoice\nmoney owed,reverse"));
    let run = |flags: &str| scratch.card(&format!("findable cards --queries q.csv {flags}"));
    assert_eq!(row(&run("--format json"), "reverse")["suggestedTags"], json!(["refund"]));
    assert_eq!(row(&run("--format json"), "send")["suggestedTags"], json!([]));

    let before = scratch.read("cards/billing.json");
    let mut tagged = crate::support::parsed(&before);
    tagged["skills"][1]["tags"] = json!(["desk", "refund"]);
    let bytes = tagged.to_string().len();
    let advice = run("").says(r#"try "tags": ["desk", "refund"]"#);
    advice.says(&format!("adds 9 bytes, and the card then has {bytes} of 10000"));
    run(&format!("--max-bytes {}", bytes - 1)).says("over its limit");
    assert_eq!(scratch.read("cards/billing.json"), before);
    scratch.write("cards/billing.json", tagged.to_string());
    assert_eq!(row(&run("--format json"), "reverse")["suggestedTags"], json!([]));
}

#[test]
fn without_inputs_it_builds_the_whole_workspace_and_points_at_the_source() {
    let lost = "/// Undoes a transaction.\n\
                #[a2a_card::skill(tags = [\"a\\\"b\"], examples = [\"Refund me\", \"Pay me back\"])]\n\
                pub fn reverse() {}\n\
                /// Refunds in secret.\n\
                #[a2a_card::skill(tags = [\"refund\"], extended)]\npub fn hidden() {}\n";
    let scratch = Scratch::new();
    let root =
        "[workspace]\nresolver = '3'\nmembers = ['bank', 'gate']\ndefault-members = ['gate']";
    scratch.write("Cargo.toml", root).lock();
    scratch.package("gate", "findable-gate", "").write("gate/src/lib.rs", agent("Gate", ""));
    scratch.package("bank", "findable-bank", "").write("bank/src/lib.rs", agent("Bank", lost));
    scratch.card("findable").exits(0).says("--> bank/src/lib.rs:8").never_says("hidden");
    assert_eq!(super::found(&scratch, "hello", "").len(), 2);
    assert_eq!(super::found(&scratch, "hello", "-p findable-gate").len(), 1);
    assert!(!scratch.path("bank/agent-card.json").exists());

    scratch.write("q.csv", "query,skill\nchargeback now,reverse\na chargeback,reverse");
    scratch.card("findable --queries q.csv").exits(1).says(r#"try tags = ["a\"b", "chargeback"]"#);
    let allowed = edited(lost, "examples", "allow = [\"hard-to-find\"], examples");
    scratch.write("bank/src/lib.rs", agent("Bank", &allowed));
    scratch.card("findable --deny-warnings").exits(0);
}
