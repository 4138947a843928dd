//! `card convert`

use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Run, Scratch, TIDES, edited, parsed, with};

/// The conversion, once its result has passed the rules of that version alone.
#[track_caller]
fn converted(version: &str, card: &str) -> Run {
    let run = Run::piped(&format!("convert --to {version}"), card).exits(0);
    Run::piped("validate --deny-warnings", &run.out).exits(0).says(&format!("A2A {version} card"));
    run
}

#[test]
fn a_0_3_card_goes_to_1_0_and_back_whole() {
    let modern = converted("1.0", FERRIES).never_says("Dropped");
    let card = modern.json();
    let rest = json!({
        "url": "https://ferries.example.org/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "0.3",
    });
    assert_eq!(card["supportedInterfaces"][1], rest);
    assert_eq!(card["capabilities"]["extendedAgentCard"], true);
    assert_eq!(card["securitySchemes"]["ticket"]["apiKeySecurityScheme"]["location"], "header");
    assert_eq!(card["securityRequirements"], json!([{"schemes": {"ticket": {}}}]));
    assert_eq!(converted("0.3", &modern.out).json(), parsed(FERRIES));
}

#[test]
fn a_sound_card_of_the_target_version_stays_as_it_is() {
    for (version, card) in [("1.0", LOANS), ("0.3", FERRIES)] {
        let run = converted(version, card);
        assert_eq!((run.json(), run.err.as_str()), (parsed(card), ""));
    }
}

#[test]
fn each_repair_is_listed() {
    for (old, new, note) in [
        ("defaultInputModes", "default_input_modes", "renamed to `defaultInputModes`"),
        ("HTTP+JSON", "REST", "`REST` is now `HTTP+JSON`"),
        ("text/plain", "text", "`text` is now `text/plain`"),
        (r#""1.0""#, r#""1.0.0""#, "`1.0.0` is now `1.0`"),
        (r#""name""#, r#""url": "https://tides.example.org/rpc", "name""#, "Dropped /url"),
        ("true", r#"true, "stateTransitionHistory": true"#, "Dropped /capabilities/stateTr"),
        (r#"{"schemes": {"pilot": {"list": ["read"]}}}"#, r#"{"pilot": ["read"]}"#, "1.0 shape"),
    ] {
        assert_eq!(converted("1.0", &edited(TIDES, old, new)).says(note).json(), parsed(TIDES));
    }
}

#[test]
fn a_scheme_typed_by_its_1_0_name_is_wrapped() {
    let old = json!({"type": "httpAuth", "scheme": "Bearer"});
    let card = converted("1.0", &with(TIDES, "/securitySchemes/staff", old)).json();
    let expected = json!({"httpAuthSecurityScheme": {"scheme": "Bearer"}});
    assert_eq!(card["securitySchemes"]["staff"], expected);
}

#[test]
fn what_cannot_be_repaired_is_kept_and_reported() {
    let run = Run::piped("convert --to 1.0", FERRIES.replace("https://ferries", "http://ferries"));
    let card = run.exits(1).says("error[insecure-url]").json();
    assert_eq!(card["supportedInterfaces"][0]["url"], "http://ferries.example.org/rpc");
}

#[test]
fn a_scheme_with_two_flows_becomes_two_alternatives() {
    let flow = json!({"authorizationUrl": "https://a.example", "tokenUrl": "https://a.example", "scopes": {"board": ""}});
    let old = with(FERRIES, "/securitySchemes/crew/flows/authorizationCode", flow);
    let board = json!({"list": ["board"]});
    let expected =
        json!([{"schemes": {"crew": board}}, {"schemes": {"crew-client-credentials": board}}]);
    assert_eq!(converted("1.0", &old).json()["skills"][0]["securityRequirements"], expected);
}

/// A card of before A2A 0.2, whose security is all in `authentication`.
fn authenticated(field: Value) -> String {
    let mut bare = with(FERRIES, "/skills/0/security", Value::Null);
    for pointer in ["/security", "/securitySchemes", "/protocolVersion"] {
        bare = with(&bare, pointer, Value::Null);
    }
    with(&bare, "/authentication", field)
}

#[test]
fn old_schemes_that_are_objects_become_alternatives() {
    let key = |name| json!({"type": "apiKey", "in": "header", "name": name});
    let oidc = json!({"type": "openIdConnect", "openIdConnectUrl": "https://id.example.org"});
    let listed = json!({"schemes": [{"type": "bearer"}, key("X-Key"), key("X-Other"), oidc]});
    let card = converted("1.0", &authenticated(listed)).never_says("ropped").json();
    let api_key = |name| json!({"apiKeySecurityScheme": {"location": "header", "name": name}});
    let schemes = json!({
        "bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}},
        "api-key": api_key("X-Key"),
        "api-key-3": api_key("X-Other"),
        "open-id-connect": {"openIdConnectSecurityScheme": {"openIdConnectUrl": "https://id.example.org"}},
    });
    assert_eq!(card["securitySchemes"], schemes);
    let alone = |name: &str| json!({"schemes": {name: {}}});
    let alternatives = ["bearer", "api-key", "api-key-3", "open-id-connect"].map(alone);
    assert_eq!(card["securityRequirements"], json!(alternatives));

    for (field, expected) in [
        (json!({"type": "http", "scheme": "Bearer"}), json!([alone("bearer")])),
        (json!([{"scheme": "Basic"}, "none"]), json!([alone("basic"), {}])),
        (json!(["Bearer", "bearer"]), json!([alone("bearer")])),
        (json!({"schemes": ["apiKey"], "in": "query", "name": "k"}), json!([alone("api-key")])),
        (
            json!({"schemes": ["ApiKey"], "credentials": r#"{"in": "header", "name": "K"}"#}),
            json!([alone("api-key")]),
        ),
        (json!([{"type": "bearer", "required": false}]), json!([alone("bearer"), {}])),
        (
            json!([{"type": "bearer", "required": true}, {"type": "mtls", "required": true}]),
            json!([{"schemes": {"bearer": {}, "mutual-tls": {}}}]),
        ),
        (json!("Bearer"), json!([alone("bearer")])),
        (json!({"type": "bearer", "required": false}), json!([alone("bearer"), {}])),
    ] {
        let card = converted("1.0", &authenticated(field)).never_says("ropped").json();
        assert_eq!(card["securityRequirements"], expected);
    }
}

#[test]
fn authentication_is_never_lost_silently() {
    let older = |scheme| authenticated(json!({"schemes": [scheme]}));
    let card = converted("1.0", &older("Bearer")).json();
    assert_eq!(card["securityRequirements"], json!([{"schemes": {"bearer": {}}}]));
    for command in ["convert --to 1.0", "convert --to 0.3", "import"] {
        let run = Run::piped(command, older("OAuth2")).exits(1).says("the scheme `OAuth2`");
        assert_ne!(run.out, "");
        Run::piped(command, older("none")).exits(0);
    }
    for field in [
        json!({"required": true}),
        json!({"methods": ["apiKey"]}),
        json!({"schemes": {"bearer": {}}}),
        json!({"schemes": ["Bearer", "ApiKey"]}),
        json!([{"type": "bearer", "in": "query", "name": "token"}]),
    ] {
        Run::piped("convert --to 1.0", authenticated(field)).exits(1).says("converted card lacks");
    }

    let run =
        converted("0.3", LOANS).says("dropped at /securitySchemes/kiosk").says("pkceRequired");
    assert_eq!(run.says("/supportedInterfaces/0").json()["url"], "https://old.example.org/a2a");
    let only_kiosk = with(LOANS, "/skills/0/securityRequirements/1", Value::Null);
    let refusal = Run::piped("convert --to 0.3", only_kiosk).exits(1);
    assert_eq!(refusal.says("would claim to need no authentication").out, "");
}

#[test]
fn no_0_3_card_is_made_up_for_a_1_0_agent() {
    assert_eq!(Run::piped("convert --to 0.3", TIDES).exits(1).says("no A2A 0.3 interface").out, "");
}

#[test]
fn signatures_do_not_survive() {
    let signed = with(FERRIES, "/signatures", json!([{"protected": "e30", "signature": "AA"}]));
    assert_eq!(
        converted("1.0", &signed).says("Dropped /signatures").json().get("signatures"),
        None
    );
}

#[test]
fn a_repair_never_guesses_a_binding() {
    for custom in ["JSONRPC+WS", "WS+JSONRPC", "HTTP+JSON+SSE", "tRPC"] {
        let card = edited(TIDES, "JSONRPC", custom);
        assert_eq!(converted("1.0", &card).json(), parsed(&card));
    }
    for unclear in ["HTTP", "JSONRCP", "HTTP+BSON"] {
        let card = edited(TIDES, "JSONRPC", unclear);
        let run = Run::piped("convert --to 1.0", &card).exits(1).says("misspelt-binding");
        assert_eq!(run.json(), parsed(&card));
    }
}

#[test]
fn a_dropped_field_is_a_warning_if_it_is_about_authentication() {
    for (key, value, is_warning) in [
        ("authorization", json!({"type": "bearer"}), true),
        ("Authorisation", json!("Bearer"), true),
        ("api_key_header", json!("X-Key"), true),
        ("x-gateway", json!([{"requiresAuth": true}]), true),
        ("author", json!("Ada"), false),
        ("x-gateway", json!({"authors": []}), false),
    ] {
        let run = converted("1.0", &with(FERRIES, &format!("/{key}"), value));
        let note =
            if is_warning { "warning: authentication details dropped at" } else { "Dropped" };
        run.says(&format!("{note} /{key}:"));
    }
}

#[test]
fn one_address_may_speak_two_versions() {
    let mixed = with(TIDES, "/url", json!("https://tides.example.org/rpc"));
    let versions = |version: &str| {
        let card = with(&mixed, "/protocolVersion", json!(version));
        let card = Run::piped("convert --to 1.0", card).exits(0).json();
        let interfaces = card["supportedInterfaces"].as_array().unwrap().iter();
        interfaces.map(|interface| interface["protocolVersion"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(versions("0.3.0"), ["1.0", "1.0", "0.3"]);
    assert_eq!(versions("1.0.1"), ["1.0", "1.0"]);
}

#[test]
fn an_assumed_binding_is_named() {
    let unstated = with(FERRIES, "/preferredTransport", Value::Null);
    converted("1.0", &unstated).says("Repaired /url: assumed `JSONRPC`");
    let run = converted("1.0", &edited(&unstated, "/rpc", "/grpc"));
    run.says("warning: /url: assumed `JSONRPC`").says("suggests `GRPC`");
    for key in [r#""JSONRPC""#, r#""1.0""#] {
        assert_eq!(
            converted("1.0", &edited(TIDES, key, "null")).says("assumed").json(),
            parsed(TIDES)
        );
    }
}

#[test]
fn capabilities_at_the_top_move_down() {
    let card = with(FERRIES, "/capabilities/extensions", json!([{"uri": "a:b"}]));
    let card = with(&card, "/extensions", json!([{"uri": "a:b", "required": true}, "c:d"]));
    let card =
        converted("1.0", &with(&card, "/streaming", json!(true))).never_says("Dropped").json();
    let expected = json!([{"uri": "a:b", "required": true}, {"uri": "c:d"}]);
    assert_eq!(card["capabilities"]["extensions"], expected);
    assert_eq!(card["capabilities"]["streaming"], true);
    converted("1.0", &with(FERRIES, "/extensions", json!({"own": 1}))).says("Dropped /extensions");
}

#[test]
fn a_repair_that_multiplies_is_left_out_on_a_huge_part() {
    let convert = |card: String| Run::piped("convert --to 1.0", card).exits(1);
    let named = |length: usize| with(TIDES, "/skills", json!(["a".repeat(length)]));
    assert!(convert(named(200_000)).json()["skills"][0].is_object());
    assert!(convert(named(300_000)).says("wrong-type").json()["skills"][0].is_string());

    let oauth = "/securitySchemes/pilot/oauth2SecurityScheme";
    let flow = json!({"tokenUrl": "https://id.example.org/token", "scopes": {}});
    let card = with(TIDES, &format!("{oauth}/flows/password"), flow);
    let card = with(&card, &format!("{oauth}/description"), json!("a".repeat(300_000)));
    assert_eq!(
        convert(card).says("has 2 flows").json()["securitySchemes"].as_object().unwrap().len(),
        1
    );
}

#[test]
fn a_long_text_is_not_copied_into_every_entry() {
    let card = with(FERRIES, "/protocolVersion", json!(format!("0.{}", "3".repeat(1000))));
    Run::piped("convert --to 1.0", card).exits(0).says("it is no version").never_says("33333");

    let flow = json!({"tokenUrl": "https://id.example.org/token", "scopes": {"read": "Read"}});
    let flows = json!({"clientCredentials": flow, format!("password{}", "é".repeat(1000)): flow});
    let card = with(TIDES, "/securitySchemes/pilot", json!({"type": "oauth2", "flows": flows}));
    let card = Run::piped("convert --to 1.0", card).exits(0).json();
    assert!(card["securityRequirements"][1]["schemes"]["pilot-password"].is_object(), "{card}");
}

#[test]
fn the_names_of_the_drafts_of_1_0_are_carried_over() {
    let modern = with(TIDES, "/capabilities/extendedAgentCard", json!(true));
    let scratch = Scratch::new();
    scratch.write("modern.json", &modern).write("plain.json", TIDES);
    for pointer in [
        "/supportsExtendedAgentCard",
        "/supports_extended_agent_card",
        "/capabilities/supportsExtendedAgentCard",
        "/capabilities/supportsAuthenticatedExtendedCard",
    ] {
        let draft = with(TIDES, pointer, json!(true));
        assert_eq!(converted("1.0", &draft).never_says("Dropped").json(), parsed(&modern));
        scratch.write("draft.json", draft);
        scratch.card("validate draft.json").exits(1).says(r#"{"extendedAgentCard": true}"#);
        scratch.card("diff draft.json modern.json").exits(0);
        scratch.card("diff --breaking draft.json plain.json").exits(1).says("`extendedAgentCard`");
    }

    let both = with(FERRIES, "/protocolVersions", json!(["1.0", "0.3"]));
    let card = Run::piped("convert --to 1.0", both).exits(0).json();
    let interfaces = card["supportedInterfaces"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(interfaces.map(|it| &it["protocolVersion"])),
        ["0.3", "0.3", "1.0", "1.0"]
    );

    let unversioned = with(TIDES, "/supportedInterfaces/0/protocolVersion", Value::Null);
    for (listed, expected) in
        [(json!(["0.3.0"]), &["0.3", "1.0"][..]), (json!(["0.3", "1.0"]), &["1.0", "1.0", "0.3"])]
    {
        let draft = with(&unversioned, "/protocolVersions", listed);
        let card = Run::piped("convert --to 1.0", draft).exits(0).never_says("Dropped").json();
        let interfaces = card["supportedInterfaces"].as_array().unwrap().iter();
        assert_eq!(Vec::from_iter(interfaces.map(|it| &it["protocolVersion"])), expected);
    }
}
