//! A URL as INPUT.

use serde_json::{Value, json};

use crate::support::{Response, Run, Scratch, Server, TIDES, parsed, with};

#[test]
fn a_base_url_stands_for_its_well_known_card() {
    let server = Server::start(|_| Response::new(200, TIDES));
    for path in ["", "/", "/t/42/", "/cards/tides.json"] {
        Scratch::new().card(&format!("validate {}{path}", server.origin)).exits(0);
    }
    let root = "GET /.well-known/agent-card.json";
    let expected = [root, root, "GET /t/42/.well-known/agent-card.json", "GET /cards/tides.json"];
    assert_eq!(server.seen(), expected);
}

#[test]
fn only_a_card_from_loopback_may_point_there() {
    let card = TIDES.replace("https://tides.example.org", "http://localhost:8080");
    let scratch = Scratch::new();
    scratch.write("card.json", &card).card("validate card.json").exits(1).says("insecure-url");
    let server = Server::start(move |_| Response::new(200, &card));
    scratch.card(&format!("validate --deny-warnings {}", server.origin)).exits(0);
}

#[test]
fn a_failed_fetch_names_its_cause() {
    let validate = |response: fn() -> Response| {
        let server = Server::start(move |_| response());
        Scratch::new().card(&format!("validate {}/t", server.origin))
    };
    validate(|| Response::new(404, "")).exits(2).says("404").says("/t/.well-known/agent.json");
    validate(|| Response::new(401, "")).exits(2).says("needs no credentials");
    validate(|| Response::redirect("again")).exits(2).says("redirects over 5 times");
    validate(|| Response::new(200, "<html>Log in</html>")).exits(1).says("HTML");
    validate(|| Response::streamed(200, std::io::repeat(b' '))).exits(1).says("16 MiB");
}

#[test]
fn a_served_card_may_merge_two_versions_that_agree() {
    let older = json!({"url": "https://tides.example.org/v0", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"});
    let mut merged = with(TIDES, "/supportedInterfaces/1", older);
    let flows = parsed(TIDES)["securitySchemes"]["pilot"]["oauth2SecurityScheme"]["flows"].take();
    for (pointer, value) in [
        ("/url", json!("https://tides.example.org/v0")),
        ("/preferredTransport", json!("JSONRPC")),
        ("/protocolVersion", json!("0.3.0")),
        ("/security", json!([{"pilot": ["read"]}])),
        ("/securitySchemes/pilot/type", json!("oauth2")),
        ("/securitySchemes/pilot/flows", flows),
        ("/supportsAuthenticatedExtendedCard", json!(false)),
    ] {
        merged = with(&merged, pointer, value);
    }
    let validate = |card: String, flags: &str| {
        let server = Server::start(move |_| Response::new(200, &card));
        Scratch::new().card(&format!("validate {} {flags}", server.origin))
    };
    validate(merged.clone(), "").exits(0).says("warning[legacy-field]");
    validate(merged.clone(), "--registry google").exits(1).says("error[legacy-field]");
    Run::piped("validate", &merged).exits(1).says("error[legacy-field]");
    for (pointer, value) in [
        ("/url", json!("https://elsewhere.example")),
        ("/preferredTransport", json!("GRPC")),
        ("/security", json!([{"pilot": []}])),
        ("/security", json!([])),
        ("/securityRequirements", Value::Null),
        ("/securitySchemes/pilot/flows/clientCredentials/tokenUrl", json!("https://a.example")),
        ("/securitySchemes/pilot/oauth2SecurityScheme", Value::Null),
        ("/skills/0/security", json!([{"pilot": ["plan"]}])),
        ("/supportsAuthenticatedExtendedCard", json!(true)),
        ("/supportedInterfaces", Value::Null),
        ("/authentication", json!({"schemes": ["OAuth2"]})),
    ] {
        validate(with(&merged, pointer, value), "--protocol 1.0")
            .exits(1)
            .says("error[legacy-field]");
    }
}
