//! `card snapshot`, and `card diff` against one.

use serde_json::{Value, json};

use crate::support::{FERRIES, Run, Scratch, TIDES, edited, parsed, with};

/// As stored by the first release; every later one must read it.
const STORED: &str = include_str!("../fixtures/stored/tides.snapshot.json");

/// What `gcloud agent-registry agents describe` would print for the tides card.
fn described() -> String {
    let card = parsed(TIDES);
    let interfaces = json!([
        {"url": "https://tides.example.org/rpc", "protocolBinding": "JSONRPC"},
        {"url": "https://tides.example.org/rest", "protocolBinding": "HTTP_JSON"},
    ]);
    let entry = json!({
        "name": "projects/harbour/locations/global/agents/tides",
        "agentId": "urn:agent:harbour:tides",
        "displayName": "Tide Tables",
        "skills": card["skills"],
        "protocols": [{"type": "A2A_AGENT", "protocolVersion": "1.0", "interfaces": interfaces}],
        "card": {"type": "A2A_AGENT_CARD", "content": card},
    });
    entry.to_string()
}

fn against_card(registered: &str) -> Run {
    Scratch::new().write("old", registered).write("new", TIDES).card("diff old new")
}

#[test]
fn a_card_and_its_registry_entry_give_one_snapshot() {
    for input in [TIDES, &described(), STORED] {
        assert_eq!(Run::piped("snapshot", input).exits(0).out, STORED);
        against_card(input).exits(0);
    }
    let old = Run::piped("snapshot", FERRIES).exits(0).json();
    assert_eq!(old["cardVersion"], "0.3");
    assert_eq!(old["interfaces"][1]["protocolBinding"], "HTTP_JSON");
}

#[test]
fn each_difference_comes_with_its_likely_cause() {
    let unindexed = with(&described(), "/skills", Value::Null);
    let no_spec = with(&unindexed, "/card", Value::Null);
    assert_eq!(Run::piped("snapshot", &no_spec).json()["specType"], "NO_SPEC");
    against_card(&no_spec).exits(1).says("the entry is NO_SPEC").never_says("keyword");
    against_card(&unindexed).exits(1).says("a 0.3 card was read by 1.0 rules");
    against_card(&edited(STORED, "\"low\"", "\"ebb\"")).exits(1).says("tags were forgotten");
    against_card(&edited(STORED, "/rpc", "/v0")).exits(1).says("an old endpoint is registered");
    against_card(&with(STORED, "/interfaces", json!(7))).exits(1).says("damaged snapshot");
}
