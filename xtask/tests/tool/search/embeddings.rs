//! `--embeddings`, against an endpoint of the test's own. `tests/embeddings` has a real model.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::findable::row;
use super::{card, desks, found, search, skill};
use crate::support::{Request, Response, Run, Scratch, Server, TIDES, parsed};

/// Words that mean alike.
const TOPICS: [&[&str]; 3] = [&["undoes", "refund"], &["courier"], &["repay"]];

fn texts(request: &Request) -> Vec<String> {
    serde_json::from_value(parsed(&request.body)["input"].clone()).unwrap()
}

/// In reverse, as only `index` tells which is whose.
fn vectors(request: &Request) -> Vec<Value> {
    let entry = |(index, text): (usize, &String)| {
        let has = |word: &&str| text.to_lowercase().contains(word);
        json!({"index": index, "embedding": TOPICS.map(|words| u8::from(words.iter().any(has)) * 7)})
    };
    texts(request).iter().enumerate().map(entry).rev().collect()
}

fn answer(data: impl Into<Value>) -> Response {
    Response::new(200, json!({"data": data.into()}))
}

/// With a cache of its own.
fn cached_desks() -> Scratch {
    let mut scratch = desks();
    scratch.target = scratch.path("target");
    scratch
}

#[test]
fn meaning_finds_what_words_miss_and_each_text_is_asked_for_once() {
    let scratch = cached_desks();
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let server = Server::start(move |request| {
        log.lock().unwrap().extend(texts(request));
        answer(vectors(request))
    });
    let flags = |path, model| format!("cards --embeddings {}{path} --model {model}", server.origin);
    assert_eq!(found(&scratch, "refund", "cards"), [""; 0]);
    assert_eq!(found(&scratch, "refund", &flags("", "m")), ["reverse"]);
    assert_eq!(
        found(&scratch, "refund for a parcel", &flags("/v1/", "m")),
        ["reverse", "track", "send"]
    );
    let best = search(&scratch, "courier", &flags("/v1/embeddings", "m --format json")).json();
    assert_eq!(best[0]["score"], 1.0);
    assert_eq!(server.seen(), ["POST /v1/embeddings"; 3]);
    assert_eq!(asked.lock().unwrap().len(), 5 + 3);
    search(&scratch, "courier", &flags("", "m")).exits(0).never_says("Embedding");
    search(&scratch, "courier", &flags("", "other")).exits(0).says("Embedding 6 of 6 texts");

    // Only the example itself has the word, so its skill's vector must be made without it.
    let run = scratch.card(&format!("findable --format json {}", flags("", "m"))).exits(0);
    assert_eq!([&row(&run, "reverse")["top"], &row(&run, "send")["first"]], [0, 2]);
}

#[test]
fn texts_go_in_batches_and_a_429_is_waited_out() {
    let scratch = cached_desks();
    let skills = Vec::from_iter((0..70).map(|id| skill(&id.to_string(), "Sends a courier.", &[])));
    scratch.write("cards/many.json", card("Many", &skills));
    let requests = AtomicUsize::new(0);
    let server = Server::start(move |request| match requests.fetch_add(1, Ordering::Relaxed) {
        1 | 2 => Response::new(429, "").header("retry-after", "0"),
        _ => answer(vectors(request)),
    });
    let flags = format!("cards --embeddings {} --model m", server.origin);
    search(&scratch, "refund", &flags).exits(0).says("Waiting").says("76 of 76").says("`reverse`");
    assert_eq!(server.seen().len(), 3 + 2);
}

#[test]
fn an_endpoint_that_fails_is_a_clear_error() {
    type Answer = fn(&Request) -> Response;
    fn with_first(request: &Request, key: &str, value: Value) -> Response {
        let mut data = vectors(request);
        data[0][key] = value;
        answer(data)
    }
    let faults: [(Answer, &str); 8] = [
        (|it| answer(&vectors(it)[1..]), "gave 5 vectors for 6 texts"),
        (|it| with_first(it, "index", json!(0)), "`index` does not fit"),
        (|it| with_first(it, "embedding", json!([1])), "different lengths"),
        (|it| with_first(it, "embedding", json!([])), "empty or out of range"),
        (|_| Response::new(200, "<html>"), "gave no `data`"),
        (|_| Response::new(404, json!({"error": "no model m"})), "404 Not Found: `no model m`"),
        (|_| Response::new(401, ""), "--header-env"),
        (|_| Response::new(429, "").header("retry-after", "0"), "quota"),
    ];
    for (fault, cause) in faults {
        let server = Server::start(fault);
        let flags = format!("cards --format json --embeddings {} --model m", server.origin);
        assert_eq!(search(&cached_desks(), "refund", &flags).exits(2).says(cause).out, "");
    }
    search(&desks(), "refund", "cards --model m").exits(2).says("--embeddings");
}

#[test]
fn the_key_goes_to_the_endpoint_alone_and_is_never_shown() {
    let scratch = cached_desks();
    let endpoint = Server::start(|request| {
        match serde_json::from_str::<Value>(&request.body).unwrap_or_default()["model"].as_str() {
            None => {
                Response::new(if request.headers.contains("hunter2") { 500 } else { 200 }, TIDES)
            }
            Some("m") if request.headers.contains("bearer hunter2") => answer(vectors(request)),
            _ => Response::new(400, json!({"error": {"message": "bad key aHVudGVyMg"}})),
        }
    });
    let run = |model| {
        let flags =
            format!("--header-env KEY --embeddings {}?key=s3cr3t --model {model}", endpoint.origin);
        let mut tool = scratch.tool(&format!("search tide {} {flags}", endpoint.origin));
        Run::of(tool.env("KEY", "Authorization: Bearer hunter2"), "").never_says("s3cr3t")
    };
    run("m").exits(0).says("`high-water`");
    run("other").exits(2).says("400").never_says("aHVudGVyMg");
}
