//! `card probe`, against made-up agents. `tests/interop` runs it on a real one.

use serde_json::json;

use crate::support::{FERRIES, Request, Response, Run, Scratch, Server, TIDES, edited, with};

const GET_CARD: &str = "GET /.well-known/agent-card.json";

/// A sound agent with `card`, whose interfaces are moved to it.
fn sound(card: &str, request: &Request) -> Response {
    match request.line.as_str() {
        GET_CARD if request.headers.contains("if-none-match: \"1\"") => Response::new(304, ""),
        GET_CARD => {
            let card = card.replace("https://tides.example.org", &request.origin);
            Response::new(200, card.replace("https://ferries.example.org", &request.origin))
                .header("etag", "\"1\"")
                .header("cache-control", "max-age=60")
                .header("content-type", "application/json")
        }
        "POST /rpc" => Response::new(200, json!({"jsonrpc": "2.0", "error": {"code": -32001}})),
        _ => Response::new(404, json!({"error": {"details": [{"reason": "TASK_NOT_FOUND"}]}})),
    }
}

fn probe(server: &Server, flags: &str) -> Run {
    Scratch::new().card(&format!("probe {} {flags}", server.origin))
}

/// The tides agent, with another answer to requests whose line starts with `start`.
fn answering(start: &'static str, answer: impl Fn() -> Response + Send + 'static) -> Server {
    Server::start(
        move |request| {
            if request.line.starts_with(start) { answer() } else { sound(TIDES, request) }
        },
    )
}

#[test]
fn a_sound_agent_gets_one_harmless_call_on_each_interface() {
    let server = Server::start(|request| {
        let is_call = request.line != GET_CARD;
        assert_eq!(request.headers.contains("a2a-version: 1.0"), is_call);
        assert_eq!(request.body.contains(r#""method":"GetTask""#), request.line == "POST /rpc");
        sound(&with(TIDES, "/supportedInterfaces/1/tenant", json!("north sea")), request)
    });
    probe(&server, "").exits(0).never_says("warning").never_says("skipped");
    let seen = server.seen();
    assert_eq!(seen[..3], [GET_CARD, GET_CARD, "POST /rpc"]);
    assert!(seen.len() == 4 && seen[3].starts_with("GET /rest/north%20sea/tasks/"), "{seen:?}");
}

#[test]
fn a_0_3_agent_is_called_in_its_own_words() {
    let server = Server::start(|request| {
        assert!(!request.body.contains("GetTask"));
        sound(FERRIES, request)
    });
    probe(&server, "").exits(0);
    assert!(server.seen().iter().any(|line| line.starts_with("GET /rest/v1/tasks/")));
}

#[test]
fn a_web_servers_own_404_is_no_live_interface() {
    for start in ["POST /rpc", "GET /rest"] {
        let server = answering(start, || Response::new(404, json!({"detail": "Not Found"})));
        let run = probe(&server, "").exits(1).says("answered HTTP 404 with nothing of A2A");
        assert_eq!(run.out.matches(" failed  ").count(), 1);
    }
    let unknown_method =
        || Response::new(200, json!({"jsonrpc": "2.0", "error": {"code": -32601}}));
    probe(&answering("POST /rpc", unknown_method), "").exits(1).says("does not speak A2A 1.0");
    let locked = answering("POST /rpc", || Response::new(401, ""));
    probe(&locked, "").exits(0).says("wants credentials");
}

#[test]
fn a_bad_card_fails_and_missing_cache_headers_warn() {
    let server = Server::start(|request| sound(&edited(TIDES, "text/csv", "csv"), request));
    probe(&server, "").exits(1).says("error[invalid-media-type]").says("is live");
    let uncached = Server::start(|request| match request.line.as_str() {
        GET_CARD => Response::new(200, TIDES.replace("https://tides.example.org", &request.origin)),
        _ => sound(TIDES, request),
    });
    probe(&uncached, "").exits(0).says("no `Cache-Control: max-age`").says("no `ETag`");
}

#[test]
fn an_extended_card_for_anyone_fails() {
    let server = Server::start(|request| match request.line.as_str() {
        "GET /rest/extendedAgentCard" => Response::new(200, TIDES),
        _ => sound(&edited(TIDES, "streaming", "extendedAgentCard"), request),
    });
    probe(&server, "").exits(1).says("/rest` gives its extended card").says("/rpc` withholds");
}

#[test]
fn another_origin_is_called_only_when_allowed() {
    let other = Server::start(|request| sound(TIDES, request));
    let (rpc, card) =
        (format!("{}/rpc", other.origin), format!("{}{}", other.origin, &GET_CARD[4..]));
    let listing = with(TIDES, "/supportedInterfaces/0/url", json!(rpc));
    let listing = Server::start(move |request| sound(&listing, request));
    let redirecting = answering("POST /rpc", move || Response::redirect(&rpc));
    for server in [&listing, &redirecting] {
        probe(server, "").exits(0).says("skipped  the `JSONRPC` interface").says("--allow-origin");
    }
    probe(&answering(GET_CARD, move || Response::redirect(&card)), "")
        .exits(2)
        .says("not followed");
    assert!(other.seen().is_empty());

    for server in [&listing, &redirecting] {
        probe(server, &format!("--allow-origin {}", other.origin)).exits(0).never_says("skipped");
    }
    assert_eq!(other.seen(), ["POST /rpc", "POST /rpc"]);
}
