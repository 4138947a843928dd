//! `card diff` between two cards.

use serde_json::{Value, json};

use crate::support::{FERRIES, Run, Scratch, TIDES, edited, parsed, with};

fn diff(flags: &str, old: &str, new: &str) -> Run {
    Scratch::new().write("old", old).write("new", new).card(&format!("diff old new {flags}"))
}

fn reversed(pointer: &str) -> Value {
    parsed(TIDES).pointer(pointer).unwrap().as_array().unwrap().iter().rev().cloned().collect()
}

#[test]
fn the_same_meaning_is_no_change() {
    for (pointer, value) in [
        ("/capabilities/pushNotifications", json!(false)),
        ("/capabilities/extensions", json!([])),
        ("/skills", reversed("/skills")),
        ("/skills/0/examples", json!([])),
        ("/supportedInterfaces/0/tenant", json!("")),
    ] {
        assert_eq!(diff("", TIDES, &with(TIDES, pointer, value)).exits(0).out, "");
    }
    diff("", FERRIES, &Run::piped("convert --to 1.0", FERRIES).out).exits(0);
}

#[test]
fn what_breaks_callers_is_marked() {
    let scopes = "/securityRequirements/0/schemes/pilot/list";
    let token = "/securitySchemes/pilot/oauth2SecurityScheme/flows/clientCredentials/tokenUrl";
    let both_scopes = json!([{"schemes": {"pilot": {"list": ["read", "plan"]}}}]);
    for (pointer, value, change) in [
        ("/skills/1", Value::Null, "skill `low-water` removed"),
        ("/supportedInterfaces/1", Value::Null, "interface `HTTP+JSON 1.0` at"),
        ("/supportedInterfaces/0/url", json!("https://b.example"), "interface `JSONRPC 1.0` moved"),
        ("/defaultOutputModes/1", Value::Null, "default output mode `image/png` removed"),
        ("/skills/0/outputModes", json!(["text/csv"]), "skill `high-water`: output mode"),
        ("/capabilities/streaming", json!(false), "capability `streaming` removed"),
        (scopes, json!(["read", "plan"]), "security is stricter"),
        ("/skills/0/securityRequirements", both_scopes, "skill `high-water`: security is stricter"),
        (token, json!("https://b.example"), "security scheme `pilot`: `tokenUrl` changed"),
        ("/capabilities/extensions", json!([{"uri": "a:b", "required": true}]), "extension `a:b`"),
    ] {
        let run = diff("--breaking", TIDES, &with(TIDES, pointer, value)).exits(1);
        run.says(&format!("breaking  {change}")).says(", 1 breaking");
    }
    let open = with(TIDES, "/securityRequirements", Value::Null);
    diff("--breaking", &open, TIDES).exits(1).says("anonymous access no longer suffices");
}

#[test]
fn other_changes_fail_only_without_the_breaking_flag() {
    for (pointer, value, change) in [
        ("/description", json!("Tides."), "`description` changed"),
        ("/skills/0/tags/1", json!("flood"), "tag `flood` added"),
        ("/supportedInterfaces", reversed("/supportedInterfaces"), "order of interfaces"),
        ("/defaultOutputModes/1", json!("image/*"), "`image/*` added"),
        ("/securityRequirements", Value::Null, "now accepts anonymous access"),
        ("/capabilities/extensions", json!([{"uri": "a:b"}]), "extension `a:b` added"),
        ("/url", json!("https://tides.example.org/rpc"), "0.3 field `url` added"),
    ] {
        let new = with(TIDES, pointer, value);
        diff("", TIDES, &new).exits(1).says(change).says("`version` is still `2.0.0`");
        diff("--breaking", TIDES, &new).exits(0);
    }
    diff("", TIDES, &edited(TIDES, "2.0.0", "2.0.1")).exits(1).never_says("is still");
}
