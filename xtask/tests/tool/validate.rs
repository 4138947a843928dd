//! `card validate`: rule sets, registries and output formats.

use serde_json::{Value, json};

use crate::support::{FERRIES, LOANS, Run, Scratch, TIDES, edited, parsed, with};

const FIRST_URL: &str = "/supportedInterfaces/0/url";

fn rules(flags: &str, card: &str) -> Vec<String> {
    Run::piped(&format!("validate --format json {flags}"), card).rules()
}

#[test]
fn clean_cards_have_no_findings() {
    for (card, version) in [(TIDES, "1.0"), (LOANS, "1.0"), (FERRIES, "0.3")] {
        let run = Run::piped("validate --deny-warnings", card).exits(0);
        assert_eq!(run.says(&format!("as an A2A {version} card")).out, "");
    }
}

#[test]
fn a_finding_is_shown_on_its_line_in_each_format() {
    let scratch = Scratch::new();
    scratch.write("a,b.json", edited(TIDES, "image/png", "100%"));
    let run = |format| scratch.card(&format!("validate a,b.json --format {format}")).exits(1);
    let row = &run("json").json()[0];
    let (message, help) = (row["message"].as_str().unwrap(), row["help"].as_str().unwrap());
    let expected = json!({
        "file": "a,b.json", "rule": "invalid-media-type", "level": "error",
        "pointer": "/defaultOutputModes/1", "line": 18, "column": 38,
        "message": message, "help": help,
    });
    assert_eq!(*row, expected);
    let human = [
        &format!("error[invalid-media-type]: {message}"),
        "  --> a,b.json:18:38",
        "   |",
        r#"18 |   "defaultOutputModes": ["text/csv", "100%"],"#,
        "   |                                      ^^^^^^",
        &format!("   = help: {help}\n\n"),
    ];
    assert_eq!(run("human").out, human.join("\n"));
    let start = "::error file=a%2Cb.json,line=18,col=38,title=invalid-media-type::";
    let annotation = format!("{start}{}%0Ahelp: {help}\n", message.replace('%', "%25"));
    assert_eq!(run("github").out, annotation);
}

#[test]
fn an_unreadable_input_does_not_hide_the_others() {
    let scratch = Scratch::new();
    scratch.write("bad.json", edited(TIDES, "https://tides", "http://tides"));
    let run = scratch.card("validate absent.json bad.json --format json").exits(2);
    assert_eq!(run.says("cannot read absent.json").rules(), ["insecure-url"]);
}

#[test]
fn a_document_is_judged_by_one_rule_set() {
    assert_eq!(rules("", &with(FERRIES, "/skills/0/tags", json!([]))), ["missing-tags"]);
    assert_eq!(rules("", &edited(FERRIES, "\"ticket\": []", "\"x\": []")), ["undeclared-scheme"]);
    let as_1_0 = rules("--protocol 1.0", FERRIES);
    assert!(as_1_0.iter().filter(|rule| *rule == "legacy-field").count() >= 8, "{as_1_0:?}");
    assert!(rules("--protocol 0.3", TIDES).contains(&"missing-field".into()));
    assert!(rules("", &edited(FERRIES, "0.3.0", "1.0")).contains(&"legacy-field".into()));
}

#[test]
fn tool_lists_have_rules_of_their_own() {
    let tools = |tools: Value| rules("--kind toolspec", &json!({"tools": tools}).to_string());
    let tide =
        json!({"name": "tide", "description": "Next tide.", "inputSchema": {"type": "object"}});
    assert!(tools(json!([tide, {"name": "moon", "description": "Its phase."}])).is_empty());
    assert_eq!(tools(json!([tide, tide])), ["duplicate-skill-id"]);
    assert_eq!(tools(json!([{"description": "Nameless."}])), ["missing-field"]);
    assert_eq!(rules("--kind toolspec", TIDES), ["not-a-card"]);
}

#[test]
fn tool_lists_follow_the_mcp_release_of_july_2026() {
    let schema = json!({"type": "object", "properties": {}, "typed": 1});
    let list = json!({
        "resultType": "complete", "ttlMs": 0, "cacheScope": "private",
        "tools": [{"name": "tide", "inputSchema": schema, "outputSchema": {"type": "array"}}],
    });
    for (pointer, value, expected) in [
        ("/tools", json!([]), vec![]),
        ("/ttlMs", json!(6e4), vec![]),
        ("/ttlMs", json!(-1), vec!["wrong-type"]),
        ("/ttlMs", json!("60"), vec!["wrong-type"]),
        ("/cacheScope", json!("shared"), vec!["wrong-type"]),
        ("/tools/0/inputSchema/type", json!("string"), vec!["wrong-type"]),
        ("/tools/0/inputSchema/type", Value::Null, vec!["missing-field"]),
    ] {
        assert_eq!(rules("--kind toolspec", &with(&list.to_string(), pointer, value)), expected);
    }
}

#[test]
fn what_is_no_card_is_named_for_what_it_is() {
    let snapshot = Run::piped("snapshot", TIDES).out;
    for (document, name) in [
        (r#"{"tools": [{"name": "tide"}]}"#, "tool list"),
        (
            r#"{"name": "a", "protocolVersion": "2025-06-18", "capabilities": {}, "tools": []}"#,
            "MCP tool list",
        ),
        (
            r#"{"name": "a", "version": "1.0.0", "url": "https://a.example", "scripts": {}}"#,
            "package.json",
        ),
        (r#"{"schema_version": "v1", "name_for_model": "tides", "api": {}}"#, "plugin manifest"),
        (&snapshot, "snapshot"),
        ("<!DOCTYPE html>\n<title>502 Bad Gateway</title>", "HTML"),
    ] {
        for command in ["validate", "convert --to 1.0", "import"] {
            Run::piped(command, document).exits(1).says("error[not-a-card]").says(name);
        }
    }
}

#[test]
fn googles_registry_refuses_more() {
    for (card, rule) in [
        (with(TIDES, "/name", json!("é".repeat(64))), "card-too-large"),
        (with(TIDES, "/description", json!("a".repeat(2049))), "card-too-large"),
        (with(TIDES, "/colour", json!("blue")), "unknown-field"),
        (edited(TIDES, "/rest", "/rpc"), "shared-url"),
        (edited(TIDES, "HTTP+JSON", "urn:example:custom"), "wrong-type"),
        (edited(FERRIES, "0.3.0", "0.2.5"), "wrong-type"),
        (" ".repeat(10_000) + TIDES, "file-too-large"),
    ] {
        Run::piped("validate", &card).exits(0);
        let run = Run::piped("validate --registry google --format json", &card).exits(1);
        assert_eq!(run.rules(), [rule]);
    }
    assert!(rules("--registry google", &with(TIDES, "/name", json!("é".repeat(63)))).is_empty());
}

#[test]
fn limits_and_rules_can_be_set() {
    let size = crate::support::parsed(TIDES).to_string().len();
    assert_eq!(rules(&format!("--max-bytes {}", size - 1), TIDES), ["card-too-large"]);
    assert!(rules(&format!("--max-bytes {size} --allow file-too-large"), TIDES).is_empty());
    Run::piped("validate --max-bytes 100", TIDES).says("`supportedInterfaces` (");
}

#[test]
fn a_grpc_target_is_judged_by_its_host() {
    for (address, expected) in [
        ("dns:///a.example:443", vec![]),
        ("grpcs://a.example", vec![]),
        ("dns:///localhost:443", vec!["local-url"]),
        ("dns:///0.0.0.0:443", vec!["invalid-url"]),
        ("dns:///", vec!["invalid-url"]),
        ("a.example:99999", vec!["invalid-url"]),
        ("a.example/rpc:443", vec!["invalid-url"]),
        ("a.example#rpc:443", vec!["invalid-url"]),
    ] {
        let card = with(&edited(TIDES, "JSONRPC", "GRPC"), FIRST_URL, json!(address));
        assert_eq!(rules("", &card), expected, "{address}");
    }
}

#[test]
fn only_an_icon_may_be_inline() {
    let image = json!("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>");
    for card in [TIDES, FERRIES] {
        assert!(rules("", &with(card, "/iconUrl", image.clone())).is_empty());
        assert_eq!(rules("", &with(card, "/iconUrl", json!("data:text/html,a"))), ["invalid-url"]);
        assert_eq!(
            rules("", &with(card, "/documentationUrl", json!("data:image/png,a"))),
            ["invalid-url"]
        );
    }
}

#[test]
fn allowing_one_rule_never_hides_another() {
    let at = |url: &str| with(TIDES, FIRST_URL, json!(url));
    let flow =
        json!({"clientCredentials": {"tokenUrl": "http://a.example", "scopes": {"read": ""}}});
    let interface =
        json!({"url": "http://a.example", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"});
    for (allowed, card, hidden) in [
        ("invalid-url", at("http://a.example/a b"), "insecure-url"),
        ("invalid-url", at("http://0.0.0.0"), "insecure-url"),
        ("insecure-url", at("http://localhost"), "local-url"),
        ("insecure-url", at("http://a.example/message:send"), "operation-url"),
        ("missing-field", edited(TIDES, r#""version""#, r#""verison""#), "unknown-field"),
        ("wrong-type", with(TIDES, "/supportedInterfaces", interface), "insecure-url"),
        ("legacy-field", with(TIDES, "/url", json!("http://a.example")), "insecure-url"),
        ("legacy-field", with(TIDES, "/security", json!([{"x": []}])), "undeclared-scheme"),
        (
            "legacy-field",
            with(TIDES, "/securityRequirements/0", json!({"x": []})),
            "undeclared-scheme",
        ),
        (
            "legacy-field",
            with(TIDES, "/securitySchemes/pilot", json!({"type": "oauth2", "flows": flow})),
            "insecure-url",
        ),
    ] {
        assert_eq!(rules("", &card), [allowed], "{card}");
        assert_eq!(rules(&format!("--allow {allowed}"), &card), [hidden], "{card}");
    }
}

#[test]
fn what_is_under_a_misspelt_key_is_judged_too() {
    let plain_endpoint = edited(TIDES, "https://tides", "http://tides");
    let plain_token = edited(TIDES, "https://id", "http://id");
    let unknown_scheme = edited(TIDES, r#"{"pilot": {"list""#, r#"{"x": {"list""#);
    for (card, key, misspelt, expected) in [
        (
            &plain_endpoint,
            "supportedInterfaces",
            "supported_interfaces",
            ["missing-field", "insecure-url"],
        ),
        (
            &plain_endpoint,
            "supportedInterfaces",
            "suportedInterface",
            ["missing-field", "insecure-url"],
        ),
        (&plain_token, "tokenUrl", "token_url", ["missing-field", "insecure-url"]),
        (&plain_token, "clientCredentials", "client_credentials", ["wrong-type", "insecure-url"]),
        (
            &unknown_scheme,
            "securityRequirements",
            "security_requirements",
            ["unknown-field", "undeclared-scheme"],
        ),
        (
            &edited(TIDES, "low-water", "high-water"),
            "skills",
            "Skills",
            ["missing-field", "duplicate-skill-id"],
        ),
    ] {
        assert_eq!(rules("", &edited(card, key, misspelt)), expected, "{misspelt}");
    }
    let grpc = with(&edited(TIDES, "JSONRPC", "GRPC"), FIRST_URL, json!("a.example:443"));
    assert_eq!(rules("", &edited(&grpc, "protocolBinding", "protocol_binding")), ["missing-field"]);
    for (key, own_data) in [("/providers", json!(["a"])), ("/versions", json!(""))] {
        assert_eq!(rules("", &with(TIDES, key, own_data)), ["unknown-field"]);
    }
}

#[test]
fn what_the_0_3_schema_allows_is_a_warning() {
    for (pointer, value, rule) in [
        ("/skills", json!([]), "advised-field"),
        ("/defaultInputModes", json!([]), "advised-field"),
        ("/preferredTransport", Value::Null, "advised-field"),
        ("/skills/0/tags", json!([]), "missing-tags"),
    ] {
        let run = Run::piped("validate --format json", with(FERRIES, pointer, value)).exits(0);
        assert_eq!(run.rules(), [rule]);
    }
    Run::piped("validate", with(FERRIES, "/skills", Value::Null)).exits(1);
    Run::piped("validate", with(FERRIES, "/capabilities/extensions", json!([{}]))).exits(1);
    Run::piped("validate", with(TIDES, "/skills", json!([]))).exits(1);
}

#[test]
fn a_protocol_version_is_in_numbers() {
    for word in ["latest", "v0.3", "0.3.x", "0"] {
        for (card, version) in [(FERRIES, r#""0.3.0""#), (TIDES, r#""1.0""#)] {
            let card = edited(card, version, &format!("{word:?}"));
            assert_eq!(rules("--registry google", &card), ["wrong-type"], "{word}");
        }
    }
    assert!(rules("", &edited(FERRIES, "0.3.0", "0.3")).is_empty());
}

#[test]
fn a_stray_key_does_not_make_an_incomplete_card_something_else() {
    let mut bare = FERRIES.to_owned();
    for pointer in ["/skills", "/defaultInputModes", "/defaultOutputModes"] {
        bare = with(&bare, pointer, Value::Null);
    }
    for key in ["keys", "kty", "tools", "jsonrpc", "openapi", "dependencies", "scripts", "hooks"] {
        let card = with(&bare, &format!("/{key}"), json!({"auth": "none"}));
        Run::piped("validate", &card).exits(1).says("no `skills`").says(&format!("`{key}`"));
        let run = Run::piped("convert --to 1.0", &card).exits(1).never_says("not-a-card");
        assert_eq!(run.json()["name"], parsed(FERRIES)["name"]);
    }
    let least = json!({"name": "A", "description": "B", "keys": ["c"]}).to_string();
    Run::piped("validate", least).exits(1).says("missing-field").never_says("not-a-card");
}

#[test]
fn an_empty_field_of_another_version_is_to_be_removed() {
    for (card, key, value) in [
        (TIDES, "security", "null"),
        (TIDES, "security", "[]"),
        (TIDES, "supportsAuthenticatedExtendedCard", "false"),
        (FERRIES, "securityRequirements", "null"),
    ] {
        let card = edited(card, "{", &format!(r#"{{"{key}": {value},"#));
        let findings = Run::piped("validate --format json", card).json();
        let [finding] = findings.as_array().unwrap().as_slice() else { panic!("{findings}") };
        assert_eq!(finding["help"], "remove it: it says nothing", "{key}");
    }
}
