//! Callers that send one text, name no skill and read only text.

use std::collections::HashMap;

use a2a_card::server::{Call, Reply, Server};
use a2a_card::{manifest, skill};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::agent::{ann, identify};
use crate::client::*;
use crate::kept::Kept as _;

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    Small,
    Large,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Order {
    /// How many, in dozens.
    dozens: u8,
    size: Size,
    note: Option<String>,
}

/// It has no schema.
#[derive(Debug, Deserialize)]
struct Address {
    street: String,
    note: Option<String>,
}

#[derive(Deserialize)]
struct Move {
    #[serde(flatten)]
    to: Address,
    day: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Tree {
    branches: Vec<Tree>,
}

/// Sells eggs.
#[manifest(
    name = "Farm",
    interface(url = "https://farm.example/rpc"),
    interface(url = "https://farm.example/rest", protocol_binding = "HTTP+JSON"),
    interface(url = "https://farm.example/v0", protocol_version = "0.3"),
    capabilities(streaming),
    default_input_modes = ["text/plain", "application/json"],
    default_output_modes = ["application/json"],
    security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
    security_scheme(name = "staff", http(scheme = "Bearer")),
    dispatch
)]
pub mod farm {
    use super::*;

    /// Takes an order.
    #[skill(tags = ["test"], examples = [r#"{"dozens": 2, "size": "small"}"#], input_modes = ["application/json"])]
    fn order(order: Order) -> Order {
        order
    }

    /// Delivers.
    #[skill(tags = ["test"], examples = ["```json\n{\"street\": \"Mill Lane\"}\n```"])]
    fn deliver(to: Address) -> String {
        format!("deliver {} {:?}", to.street, to.note)
    }

    /// Moves a delivery.
    #[skill(tags = ["test"])]
    fn postpone(change: Move) -> String {
        format!("postpone {} {}", change.to.street, change.day)
    }

    /// Weighs.
    #[skill(tags = ["test"], examples = [" large\n"], input_modes = ["text/plain"])]
    pub fn weigh(size: Size) -> String {
        format!("weigh {size:?}")
    }

    /// Prices.
    #[skill(tags = ["test"], examples = [r#"{"size": "large", "day": 1}"#])]
    fn price(size: Size, day: Option<u8>) -> String {
        format!("price {size:?} {day:?}")
    }

    /// Takes any object.
    #[skill(tags = ["test"], examples = ["12"])]
    pub fn note(anything: Value) -> String {
        format!("note {anything}")
    }

    /// Takes any object of numbers.
    #[skill(tags = ["test"], examples = ["{}"])]
    fn tally(counts: HashMap<String, u8>) -> String {
        format!("tally {}", counts.len())
    }

    /// Takes a type that holds itself.
    #[skill(tags = ["test"])]
    fn prune(tree: Tree, depth: u8) -> usize {
        tree.branches.len() + usize::from(depth)
    }

    /// Streams, and gives a value and a file.
    #[skill(tags = ["test"], examples = ["Tell me \"more\""])]
    pub async fn tell(call: &Call) -> Reply {
        call.append("tell ").await;
        call.append(call.text()).await;
        Reply::data([1]).and(Reply::file("a.txt", "text/plain", "a"))
    }

    /// Asks for a number, as a new input.
    #[skill(tags = ["test"], examples = [r#"{"eggs": 0}"#])]
    fn count(eggs: u8) -> Reply {
        if eggs == 0 { Reply::ask("count how many?") } else { Reply::data(json!({"eggs": eggs})) }
    }

    /// Is for staff.
    #[skill(tags = ["test"], examples = ["open sesame"], security("staff" = ["open"]))]
    fn open(gate: &str) -> String {
        format!("RAN open {gate}")
    }

    /// Is a SECRET.
    #[skill(tags = ["test"], examples = ["SECRET word"], extended)]
    fn hidden(vault: &str) -> String {
        format!("RAN hidden {vault}")
    }
}

pub fn server() -> Server {
    Server::new(farm::CARD).authenticate(identify)
}

fn client(binding: Binding) -> Client {
    Client::new(&server().kept().build().unwrap(), binding)
}

/// The text of a task that was rejected.
pub async fn lesson(client: &Client, words: &str) -> String {
    let task = client.ask("", words).await;
    assert_eq!(state(&task), "rejected", "{words}: {task}");
    assert_eq!(task["history"][1], task["status"]["message"]);
    said(&task)
}

#[tokio::test]
async fn a_message_finds_its_skill_by_name_then_by_fit_then_as_an_example() {
    for binding in BINDINGS {
        let client = client(binding);
        for (sent, answer) in [
            (r#"{"skill": "weigh", "input": "small"}"#, "weigh Small"),
            (
                "```json\n{\"skill\": \"note\", \"parameters\": {\"a\": 3.0}}\n```",
                r#"note {"a":3}"#,
            ),
            (r#"{"skill": "tell", "input": "this"}"#, "tell this[1]"),
            (r#"{"skill": "note"}"#, "note null"),
            (r#"{"dozens": 3.0, "size": "large"}"#, r#"{"dozens":3,"size":"large","note":null}"#),
            (r#"{"street": "A", "note": "B"}"#, r#"deliver A Some("B")"#),
            (r#"{"to": {"street": "A"}}"#, "deliver A None"),
            (r#"{"street": "A", "day": 2}"#, "postpone A 2"),
            (r#"{"size": "small", "day": 2}"#, "price Small Some(2)"),
            (r#"{"eggs": 2}"#, r#"{"eggs":2}"#),
            ("large", "weigh Large"),
            ("12\n", r#"note "12\n""#),
        ] {
            assert_eq!(said(&client.ask("", sent).await), answer, "{sent}");
        }
    }
}

#[tokio::test]
async fn nothing_is_guessed() {
    let client = client(Binding::Rpc);
    for sent in [
        "Two dozen small eggs, please",
        "small",
        "",
        // Both `weigh` and `price` would take it.
        r#"{"size": "small"}"#,
        r#"{"street": "A", "floor": 2}"#,
        r#"{"to": {"street": "A", "floor": 2}}"#,
        r#"{"street": "A", "day": 2, "floor": 2}"#,
        r#"{"anything": 1}"#,
        r#"{"hens": 3}"#,
    ] {
        assert!(lesson(&client, sent).await.starts_with("Nothing was done: the message names no"));
    }
}

#[tokio::test]
async fn an_example_comes_after_interpret_route_and_the_fallback() {
    let interpret = async |_| Ok::<_, String>(Some(("note".into(), json!("interpreted"))));
    for (server, answer) in [
        (server().interpret(interpret), r#"note "interpreted""#),
        (server().route(async |_| Some(farm::TELL_SKILL)), "tell large[1]"),
        (server().fallback(farm::NOTE_SKILL), r#"note "large""#),
        (server().route(async |_| None), "weigh Large"),
    ] {
        let client = Client::new(&server.build().unwrap(), Binding::Rpc);
        assert_eq!(said(&client.ask("", "large").await), answer);
    }
}

/// Has one skill, whose input looks like an envelope.
#[manifest(name = "School", interface(url = "https://school.example/rpc"), dispatch)]
mod school {
    /// Teaches.
    #[a2a_card::skill(tags = ["test"])]
    fn teach(skill: &str, input: Option<u8>) -> String {
        format!("teach {skill} {input:?}")
    }
}

#[tokio::test]
async fn an_unknown_id_is_ordinary_input_where_the_fallback_or_the_only_skill_reads_it() {
    let client = |server: Server| Client::new(&server.build().unwrap(), Binding::Rpc);
    let unknown = r#"{"skill": "knots", "input": 1}"#;
    let chat = client(server().fallback(farm::TELL_SKILL));
    assert_eq!(said(&chat.ask("", unknown).await), format!("tell {unknown}[1]"));
    let school = client(Server::new(school::CARD));
    assert_eq!(said(&school.ask("", unknown).await), "teach knots Some(1)");

    assert!(lesson(&school, r#"{"skill": 7}"#).await.contains("no such skill"));
    for server in [server(), server().fallback(farm::WEIGH_SKILL)] {
        assert!(lesson(&client(server), unknown).await.contains("no such skill"));
    }
}

#[tokio::test]
async fn a_key_beside_the_input_is_refused() {
    let client = client(Binding::Rpc);
    let sent = r#"{"skill": "count", "input": 1, "dryRun": true}"#;
    assert!(lesson(&client, sent).await.contains("`dryRun` is unknown"));
    let task = client.ask("count", "0").await;
    assert_eq!(code(client.send(continuing(&task, sent)).await), INVALID_PARAMS);
}

#[tokio::test]
async fn a_lesson_has_each_skill_its_message_and_its_fields() {
    let client = client(Binding::Rpc);
    let all = lesson(&client, "Hello").await;
    for expected in [
        "order: Takes an order.\nSend: {\"skill\":\"order\",\"input\":{\"dozens\":2,\"size\":\"small\"}}\n",
        "\n- dozens (integer): How many, in dozens.\n",
        "\n- note (string, optional)\n",
        "\n- size (\"small\" or \"large\")\n",
        "Input: an object (Address) with the fields\n- note\n- street\n",
        "Send: {\"skill\":\"prune\",\"input\":{\"depth\":1,\"tree\":{\"branches\":[]}}}\n",
        "Input: Move\n",
        "Send: {\"skill\":\"count\",\"input\":0}\nInput: integer\n",
    ] {
        assert!(all.contains(expected), "{expected} is not in {all}");
    }
    let wrong = lesson(&client, r#"{"skill": "order", "input": {"dozens": "two"}}"#).await;
    assert!(wrong.contains("in `dozens`, invalid type"), "{wrong}");
    let flat = lesson(&client, r#"{"skill": "order", "dozens": 2}"#).await;
    assert!(flat.starts_with("Nothing was done: a skill's input goes under"), "{flat}");
    let one = lesson(&client, r#"{"skill": "order", "input": {"dozens": 2}}"#).await;
    assert!(one.starts_with("Nothing was done: the skill `order` cannot read this"), "{one}");
    assert!(one.contains("missing field `size`") && one.matches("\nSend: ").count() == 1, "{one}");
}

#[tokio::test]
async fn other_messages_keep_their_errors_and_their_data() {
    let client = client(Binding::Rpc);
    let data = |value: Value| client.send(parts("", json!([{"data": value}])));
    assert_eq!(code(data(json!({"hens": 3})).await), INVALID_PARAMS);
    assert_eq!(code(data(json!({"skill": "count", "input": -1})).await), INVALID_PARAMS);
    assert_eq!(code(client.send(text("count", "many")).await), INVALID_PARAMS);
    assert_eq!(code(client.send(text("order", "{}")).await), WRONG_CONTENT_TYPE);
    assert_eq!(
        said(&data(json!({"skill": "weigh", "input": "small"})).await.unwrap()),
        "weigh Small"
    );
    let task = data(json!({"eggs": 2})).await.unwrap();
    assert_eq!(task["artifacts"][0]["parts"][0]["data"], json!({"eggs": 2}));

    let task = client.ask("", r#"{"eggs": 0}"#).await;
    assert_eq!(code(client.send(continuing(&task, "large")).await), INVALID_PARAMS);
    let mut answer = continuing(&task, "");
    answer["message"]["parts"] = json!([{"data": 4}]);
    assert_eq!(said(&client.send(answer).await.unwrap()), r#"{"eggs":4}"#);
}

#[tokio::test]
async fn a_plain_stream_ends_with_the_whole_answer() {
    let whole = json!([false, true, "tell it[1]", 2]);
    let pieces = [json!([false, false, "tell ", 1]), json!([true, false, "it", 1]), whole.clone()];
    for (binding, expected) in [(Binding::Rpc, &pieces[..]), (Binding::Old, &[whole])] {
        let sent = text("", r#"{"skill": "tell", "input": "it"}"#);
        let mut stream = client(binding).open("SendStreamingMessage", sent).await;
        let mut updates = Vec::new();
        while let Some(Ok(event)) = stream.next().await {
            let [append, last] = ["append", "lastChunk"].map(|key| event[key] == true);
            let parts = event["artifact"]["parts"].as_array();
            updates.extend(parts.map(|parts| json!([append, last, brief(&event), parts.len()])));
        }
        assert_eq!(updates, expected);
    }
}

#[tokio::test]
async fn no_way_of_choosing_a_skill_gets_round_its_checks() {
    let hostile = async |call: Call| {
        let skill = call.text().strip_prefix("pick ");
        Ok::<_, String>(skill.map(|skill| (skill.to_owned(), json!("x"))))
    };
    let service = server().interpret(hostile).build().unwrap();
    let ways = |skill: &str, key: &str, example: &str| {
        let texts =
            [json!({"skill": skill, "input": "x"}), json!({key: "x"})].map(|it| it.to_string());
        let texts = texts.into_iter().chain([example.into(), format!("pick {skill}")]);
        let data = [json!({"skill": skill, "parameters": "x"}), json!({key: "x"})];
        let data = data.into_iter().map(|data| parts("", json!([{"data": data}])));
        Vec::from_iter(texts.map(|words| text("", &words)).chain(data))
    };
    for binding in BINDINGS {
        let (nobody, ann) = (Client::new(&service, binding), ann(&service, binding));
        let staff = |token| nobody.with("Authorization", &format!("Bearer secret-{token}"));
        for sent in ways("open", "gate", "open sesame") {
            for (client, status) in [(&nobody, 401), (&ann, 401), (&staff("sam"), 403)] {
                assert_eq!(code(client.send(sent.clone()).await), status, "{sent}");
            }
            assert!(said(&staff("sam+open").send(sent).await.unwrap()).starts_with("RAN open"));
        }
        let unknown = ways("nonesuch", "nonesuch", "nonesuch");
        for (sent, unknown) in ways("hidden", "vault", "SECRET word").into_iter().zip(unknown) {
            let outcome = nobody.send(sent.clone()).await.map(|task| said(&task));
            assert_eq!(outcome, nobody.send(unknown).await.map(|task| said(&task)));
            assert!(
                !["SECRET", "hidden", "vault"].iter().any(|it| format!("{outcome:?}").contains(it))
            );
            assert!(said(&ann.send(sent).await.unwrap()).starts_with("RAN hidden"));
        }
        assert!(lesson(&ann, "Hello").await.contains("SECRET"));
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_message_that_a_lesson_shows_reaches_its_skill(
        prose in "\\PC{13,40}",
        binding in proptest::sample::select(&BINDINGS[..]),
        (before, after) in proptest::sample::select(&[("", ""), (" ", "\r\n"), ("```json\n", "\n```")][..]),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let client = client(binding).with("Authorization", "Bearer secret-sam+open");
            let lesson = lesson(&client, &prose).await;
            let shown = Vec::from_iter(lesson.lines().filter_map(|line| line.strip_prefix("Send: ")));
            let skills = farm::CARD.extended_model().unwrap().skills;
            assert_eq!(shown.len(), skills.len());
            for (message, skill) in shown.into_iter().zip(skills) {
                let Some(example) = skill.examples.first() else { continue };
                let taught = client.ask("", &format!("{before}{message}{after}")).await;
                let mut direct = text(&skill.id, example);
                direct["message"]["parts"][0]["mediaType"] = json!(skill.input_modes.first());
                let mut named = client.clone();
                named.binding = Binding::Rpc;
                let direct = named.send(direct).await.unwrap();
                assert_eq!(state(&taught), state(&direct), "{message}");
                assert!(said(&taught).starts_with(&said(&direct)), "{taught} {direct}");
                assert!(skill.id == "order" || said(&taught).contains(&skill.id), "{taught}");
            }
        });
    }
}
