//! What each kind of signature takes and gives.

use std::collections::HashMap;
use std::sync::Arc;

use a2a_card::server::{Call, Call as Context, Reply, Server};
use a2a_card::{manifest, skill};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::client::*;

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Size {
    Small,
    Large,
}

#[derive(Debug, Deserialize, Serialize)]
struct Parcel<'a> {
    to: &'a str,
    grams: u16,
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// Has a handler of each shape.
#[manifest(
    name = "Shapes",
    interface(url = "https://shapes.example/rpc"),
    interface(url = "https://shapes.example/v0", protocol_version = "0.3"),
    default_input_modes = ["text/plain", "application/json"],
    skills(Till::lone, Till::lone_without_self, lone_function),
    dispatch,
)]
mod shapes {
    use super::*;

    /// Takes text.
    #[skill(tags = ["test"])]
    fn text<'a>(text: &'a str, _other: &'a Context) -> &'a str {
        text
    }

    /// Takes a number.
    #[skill(tags = ["test"])]
    async fn number(mut number: u16) -> u16 {
        number += 1;
        number
    }

    /// Takes an enum.
    #[skill(tags = ["test"], examples = ["large"])]
    fn size(size: &Size) -> String {
        format!("{size:?}")
    }

    /// Takes a struct, and gives it as data.
    #[skill(tags = ["test"], output_modes = ["application/json"])]
    fn parcel(Parcel { to, grams }: Parcel<'_>) -> Parcel<'_> {
        Parcel { to, grams }
    }

    /// Takes fields.
    #[skill(tags = ["test"])]
    async fn fields(r#type: Size, call: &Call, _days: u8, notes: Option<&str>) -> Value {
        json!([r#type, notes, call.context_id()])
    }

    /// Takes a list.
    #[skill(tags = ["test"], output_modes = ["text/markdown"])]
    fn sum(terms: &[u8]) -> String {
        terms.iter().sum::<u8>().to_string()
    }

    /// Gives nothing, or fails.
    #[skill(tags = ["test"])]
    fn parse(text: String) -> Fallible<()> {
        Ok(text.parse::<u8>().map(drop)?)
    }

    /// Gives a value that may be missing.
    #[skill(tags = ["test"], output_modes = ["application/json"])]
    fn maybe(number: Option<u8>) -> Option<u8> {
        number
    }

    /// Gives what JSON cannot hold.
    #[skill(tags = ["test"])]
    fn unwritable() -> HashMap<(u8, u8), u8> {
        HashMap::from([((1, 2), 3)])
    }

    /// Sends a file back, or tells of it.
    #[skill(tags = ["test"], input_modes = ["image/*"], output_modes = ["image/png"])]
    fn file(call: Call) -> impl Future<Output = Result<Reply, String>> {
        let file = &call.files()[0];
        std::future::ready(Ok(match file.bytes() {
            Some(bytes) => Reply::file(file.name().unwrap(), file.media_type().unwrap(), bytes),
            None if file.name().is_some() => {
                Reply::file_url("b.png", "image/png", file.url().unwrap())
            }
            None => Reply::data(json!({"url": file.url()})),
        }))
    }

    #[async_trait::async_trait]
    impl super::till::Counter for Till {
        /// Is a trait's method.
        #[skill(tags = ["test"])]
        async fn total(&self, more: u32) -> u32 {
            self.0 + more
        }
    }
}

mod till {
    #[async_trait::async_trait]
    pub trait Counter {
        async fn total(&self, more: u32) -> u32;
    }
}

struct Till(u32);

impl Till {
    /// Has its own `dispatch`.
    #[skill(tags = ["test"], dispatch)]
    async fn lone(self: Arc<Self>) -> u32 {
        self.0
    }

    /// Has no `self`.
    #[skill(tags = ["test"], dispatch)]
    fn lone_without_self() -> usize {
        shapes::CARD.skills().len()
    }
}

/// Is in no block.
#[skill(tags = ["test"], dispatch)]
fn lone_function() -> &'static str {
    "alone"
}

pub fn client() -> Client {
    Client::new(&Server::new(shapes::CARD).with(Till(40)).build().unwrap(), Binding::Rpc)
}

#[tokio::test]
async fn text_is_read_as_a_string_then_as_json_then_by_the_parameters_name() {
    let client = client();
    for (skill, sent, answer) in [
        ("text", "12", "12"),
        ("text", r#" {"text": "a"} "#, r#" {"text": "a"} "#),
        ("text", "", ""),
        ("number", "12\r\n", "13"),
        ("number", r#"{"number": 12}"#, "13"),
        ("size", "large", "Large"),
        ("size", "\u{feff}small\n", "Small"),
        ("size", r#""large""#, "Large"),
        ("size", r#"{"size": "small"}"#, "Small"),
        ("sum", "[1, 2]", "3"),
        ("total", "2", "42"),
        ("lone", "ignored", "40"),
        ("lone-without-self", "ignored", "14"),
        ("lone-function", "ignored", "alone"),
    ] {
        let task = client.ask(skill, sent).await;
        assert_eq!((state(&task), said(&task)), ("completed".into(), answer.into()), "{sent}");
    }
}

#[tokio::test]
async fn a_data_part_comes_before_the_text() {
    let client = client();
    for data in [json!(12), json!({"number": 12})] {
        let sent = parts("number", json!([{"text": "1"}, {"data": data}]));
        assert_eq!(said(&client.send(sent).await.unwrap()), "13");
    }
    let lines = parts("text", json!([{"text": "a"}, {"text": "b"}]));
    assert_eq!(said(&client.send(lines).await.unwrap()), "a\nb");
}

#[tokio::test]
async fn several_parameters_are_the_fields_of_an_object() {
    let mut sent = parts("fields", json!([{"data": {"type": "small", "days": 2}}]));
    sent["message"]["contextId"] = json!("ours");
    assert_eq!(said(&client().send(sent).await.unwrap()), r#"["small",null,"ours"]"#);
    let task = client().ask("fields", r#"{"type": "large", "days": 2, "notes": "a\"b"}"#).await;
    assert_eq!(said(&task), format!(r#"["large","a\"b",{}]"#, task["contextId"]));
}

#[tokio::test]
async fn input_that_does_not_fit_is_told_what_is_expected() {
    let client = client();
    let long = "é".repeat(100_000);
    for (skill, sent, expected) in [
        ("number", "70000", "expected u16"),
        ("number", &long, "expected u16"),
        ("size", "huge", "expected `small` or `large`; an example is: large"),
        ("fields", "hello", "a JSON object with the fields `type`, `days`, `notes`"),
        ("fields", r#"{"type": "small"}"#, "missing field `days`"),
        ("fields", r#"{"type": "small", "days": -1}"#, "`days`: invalid value"),
        ("fields", r#"{"type": "small", "days": 1, "call": 1}"#, "unknown field `call`"),
    ] {
        let (code, message) = client.send(text(skill, sent)).await.unwrap_err();
        assert_eq!(code, INVALID_PARAMS);
        assert!(message.contains(expected) && message.len() < 1000, "{message}");
    }
}

#[tokio::test]
async fn the_return_value_and_the_modes_decide_the_answer() {
    let client = client();
    let part =
        async |skill, sent| client.ask(skill, sent).await["artifacts"][0]["parts"][0].clone();
    let parcel = part("parcel", r#"{"to": "Oslo", "grams": 5}"#).await;
    assert_eq!(parcel["data"], json!({"to": "Oslo", "grams": 5}));
    assert_eq!(parcel["mediaType"], "application/json");
    assert_eq!(part("sum", "[]").await, json!({"text": "0", "mediaType": "text/markdown"}));
    for nothing in ["null", " "] {
        assert_eq!(part("maybe", nothing).await.get("data"), Some(&Value::Null));
    }

    let nothing = client.ask("parse", "1").await;
    assert_eq!((state(&nothing), nothing.get("artifacts")), ("completed".into(), None));
    for (skill, why) in [("parse", "The skill failed."), ("unwritable", "Internal error")] {
        let failed = client.ask(skill, "x").await;
        assert!(state(&failed) == "failed" && said(&failed).starts_with(why), "{failed}");
    }
}

#[tokio::test]
async fn files_pass_both_ways_and_only_in_the_skills_modes() {
    let client = client();
    let inline = json!({"raw": "AAEC/w==", "filename": "a.png", "mediaType": "Image/PNG; x=1"});
    let task = client.send(parts("file", json!([inline]))).await.unwrap();
    assert_eq!(task["artifacts"][0]["parts"], json!([inline]));
    let linked = json!({"url": "https://files.invalid/a", "mediaType": "image/gif"});
    let task = client.send(parts("file", json!([linked]))).await.unwrap();
    assert_eq!(task["artifacts"][0]["parts"][0]["data"]["url"], linked["url"]);
    let named = json!({"url": linked["url"], "filename": "b.png", "mediaType": "image/png"});
    let task = client.send(parts("file", json!([named]))).await.unwrap();
    assert_eq!(task["artifacts"][0]["parts"], json!([named]));

    for (skill, part) in [
        ("file", json!({"text": "untyped"})),
        ("file", json!({"data": {}})),
        ("file", json!({"raw": "AA=="})),
        ("text", json!({"text": "a", "mediaType": "text/html"})),
        ("text", inline),
    ] {
        assert_eq!(code(client.send(parts(skill, json!([part]))).await), WRONG_CONTENT_TYPE);
    }
}

#[derive(Deserialize)]
struct Filter {
    size: Option<Size>,
}

/// Prints.
#[manifest(name = "Press", interface(url = "https://press.example/rpc"), dispatch)]
mod press {
    use super::*;

    /// Gives a document.
    #[skill(tags = ["test"], output_modes = ["application/pdf"])]
    fn print(text: &str) -> Result<Vec<u8>, String> {
        Ok(text.into())
    }

    /// Gives a table.
    #[skill(tags = ["test"], output_modes = ["text/csv"])]
    fn widths() -> Vec<u16> {
        vec![1, 2]
    }

    /// Gives small numbers.
    #[skill(tags = ["test"])]
    fn grades() -> Vec<u8> {
        vec![1, 2]
    }

    /// Takes a struct whose fields are all optional.
    #[skill(tags = ["test"])]
    fn search(filter: Filter) -> String {
        format!("{:?}", filter.size)
    }
}

#[tokio::test]
async fn bytes_are_a_file_unless_the_skill_gives_text_or_json() {
    let client = Client::new(&Server::new(press::CARD).build().unwrap(), Binding::Rpc);
    let file = json!([{"raw": "JVBERg==", "mediaType": "application/pdf"}]);
    assert_eq!(client.ask("print", "%PDF").await["artifacts"][0]["parts"], file);
    for numbers in ["widths", "grades"] {
        assert_eq!(said(&client.ask(numbers, "").await), "[1,2]");
    }
}

#[tokio::test]
async fn a_struct_of_optional_fields_is_found_under_its_parameters_name() {
    let client = Client::new(&Server::new(press::CARD).build().unwrap(), Binding::Rpc);
    for sent in [r#"{"size": "small"}"#, r#"{"filter": {"size": "small"}}"#] {
        assert_eq!(said(&client.ask("search", sent).await), "Some(Small)");
    }
    assert_eq!(said(&client.ask("search", "{}").await), "None");
}

#[tokio::test]
async fn json_is_read_as_a_model_writes_it() {
    let client = client();
    for sent in
        ["```json\n[1, 2.0]\n```", "```\r\n[1,2]\r\n```\r\n", "~~~ JSON\n[3e0]\n~~~", "```[3]```"]
    {
        assert_eq!(said(&client.ask("sum", sent).await), "3", "{sent}");
        assert_eq!(said(&client.ask("text", sent).await), sent);
    }
    for sent in ["```json\n[1]\n```\n```json\n[2]\n```", "Not this: ```[3]```", "[2.5]"] {
        assert_eq!(code(client.send(text("sum", sent)).await), INVALID_PARAMS, "{sent}");
    }
}

#[tokio::test]
async fn only_the_last_run_of_what_a_user_typed_is_the_text() {
    let typed = |text| json!({"text": text, "metadata": {"is_user_input": true}});
    let other = json!({"text": "For context:", "mediaType": "text/html"});
    let sent = json!([typed("old"), other, typed("a"), typed("b"), other]);
    assert_eq!(said(&client().send(parts("text", sent)).await.unwrap()), "a\nb");
}

#[tokio::test]
async fn a_handler_of_text_gets_the_text_beside_a_data_part() {
    let sent = parts("text", json!([{"data": {"trace": 1}}, {"text": "words"}]));
    assert_eq!(said(&client().send(sent).await.unwrap()), "words");
    let of_text_alone = Client::new(&Server::new(press::CARD).build().unwrap(), Binding::Rpc);
    let sent = parts("print", json!([{"data": "other"}, {"text": "%PDF"}]));
    let task = of_text_alone.send(sent).await.unwrap();
    assert_eq!(task["artifacts"][0]["parts"][0]["raw"], "JVBERg==");
    let sent = parts("number", json!([{"data": {"trace": 1}}, {"text": "1"}]));
    assert_eq!(code(client().send(sent).await), INVALID_PARAMS);
}
