//! Every tool is one that a model's API takes, and a call of it reaches its handler.

use std::collections::{BTreeMap, BTreeSet};

use a2a_card::server::{Call, Server};
use a2a_card::{manifest, skill};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::*;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "by")]
enum Route {
    Road { lanes: BTreeMap<String, Vec<Value>> },
    Rail { at: (u8, u8) },
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Trip {
    day: u8,
    #[serde(flatten)]
    route: Route,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Nothing {}

/// It has no schema.
#[derive(Deserialize, Serialize)]
struct Labels(BTreeMap<String, Value>);

/// Repeats inputs of awkward shapes.
#[manifest(name = "Awkward", interface(url = "https://awkward.example/rpc"), dispatch)]
mod awkward {
    use super::*;

    /// Has a dot in its id.
    #[skill(id = "trip.plan", tags = ["test"])]
    fn flattened(trip: Trip) -> Trip {
        trip
    }

    /// Has the id that the one before would get as its name.
    #[skill(id = "trip_plan", tags = ["test"])]
    fn tagged(route: Route) -> Route {
        route
    }

    /// Has an id that is long, and not ASCII.
    #[skill(id = "zählen/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/1", tags = ["test"])]
    fn map(counts: BTreeMap<String, u8>) -> BTreeMap<String, u8> {
        counts
    }

    /// Has an id that starts the same.
    #[skill(id = "zählen/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa/2", tags = ["test"])]
    fn tuple(pair: (u8, String)) -> (u8, String) {
        pair
    }

    /// Takes any object.
    #[skill(tags = ["test"])]
    fn labels(labels: Labels) -> Labels {
        labels
    }

    /// Takes a struct without fields.
    #[skill(tags = ["test"])]
    fn nothing(nothing: Nothing) -> Nothing {
        nothing
    }

    /// Takes a number, or none.
    #[skill(tags = ["test"])]
    fn optional(number: Option<u8>) -> Option<u8> {
        number
    }

    /// Gives the tools.
    #[skill(tags = ["test"])]
    fn tools(call: &Call) -> Vec<Value> {
        call.tools()
    }
}

fn assert_complete(schema: &Value) {
    let is = |kind: &str| schema["type"].to_string().contains(kind);
    assert!(!is("object") || schema["properties"].is_object(), "{schema}");
    assert!(!is("array") || schema["items"].is_object(), "{schema}");
    schema.as_object().into_iter().flat_map(|it| it.values()).for_each(assert_complete);
    schema.as_array().into_iter().flatten().for_each(assert_complete);
}

#[tokio::test]
async fn every_tool_is_acceptable_and_its_call_gives_the_handler_its_input() {
    let model = async |call: Call| serde_json::from_str(call.text()).map(Some);
    let service = Server::new(awkward::CARD).interpret(model).build().unwrap();
    let client = Client::new(&service, Binding::Rpc);
    let tools: Vec<Value> = serde_json::from_str(&said(&client.ask("tools", "").await)).unwrap();
    let names = Vec::from_iter(tools.iter().map(|tool| tool["name"].as_str().unwrap()));
    assert_eq!(BTreeSet::from_iter(&names).len(), 8);
    assert_eq!(names[..2], ["trip_plan_2", "trip_plan"]);
    for (name, tool) in names.iter().zip(&tools) {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        assert!((1..=64).contains(&name.len()) && name.bytes().all(is_allowed), "{name}");
        let parameters = &tool["parameters"];
        assert_eq!(parameters["type"], "object");
        assert!(
            ["oneOf", "anyOf", "allOf"].iter().all(|key| parameters.get(key).is_none()),
            "{tool}"
        );
        assert_complete(parameters);
    }

    for (index, field, input) in [
        (0, "trip", json!({"day": 1, "by": "Rail", "at": [1, 2]})),
        (1, "route", json!({"by": "Road", "lanes": {"a": [1]}})),
        (2, "", json!({"counts": 2})),
        (3, "pair", json!([1, "a"])),
        (4, "labels", json!({"a": 1})),
        (5, "", json!({})),
        (6, "number", json!(1)),
    ] {
        let fields = tools[index]["parameters"]["properties"].as_object().unwrap();
        assert_eq!(String::from_iter(fields.keys().cloned()), field);
        let arguments = if field.is_empty() { input.clone() } else { json!({field: input}) };
        let answer = said(&client.ask("", &json!([names[index], arguments]).to_string()).await);
        assert_eq!(serde_json::from_str::<Value>(&answer).ok(), Some(input), "{answer}");
    }
    assert_eq!(said(&client.ask("", r#"["optional", {}]"#).await), "null");
    let by_id = r#"["trip.plan", {"day": 1, "by": "Rail", "at": [1, 2]}]"#;
    assert_eq!(state(&client.ask("", by_id).await), "completed");
}
