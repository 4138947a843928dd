//! A failing and a passing fixture for each rule, and the manual's page on them.

use a2a_card_core::Level;
use a2a_card_core::rules::catalog::{RULES, Rule};

use crate::probe::LIES;
use crate::support::{Run, Scratch, TIDES, agent, edited, repository};

/// A rule, some text of the clean card, and what fails and what passes in its place.
#[rustfmt::skip]
const IN_CARD: &[[&str; 4]] = &[
    ["missing-tags", r#"["tides", "low"]"#, "[]", r#"["潮"]"#],
    ["missing-tags", r#""low"]"#, r#"" "]"#, r#""low tide"]"#],
    ["missing-tags", r#", "tags": ["tides", "low"]"#, "", r#", "tags": ["ebb"]"#],
    ["duplicate-skill-id", "low-water", "high-water", "High-Water"],
    ["insecure-url", "https://tides", "http://tides", "HTTPS://tides"],
    ["insecure-url", "https://id", "http://id", "https://login"],
    ["insecure-url", REST, r#"ws://a.example", "protocolBinding": "urn:x:ws"#, r#"wss://a.example", "protocolBinding": "urn:x:ws"#],
    ["invalid-url", REST, r#"a.example:443", "protocolBinding": "JSONRPC"#, r#"a.example:443", "protocolBinding": "GRPC"#],
    ["invalid-url", "https://tides.example.org", "", "https://潮.example.org"],
    ["invalid-url", "tides.example.org", "0.0.0.0", "[2001:db8::1]:8443"],
    ["invalid-url", "tides.example.org", "0x0.0", "0x.example.org"],
    ["invalid-url", "tides.example.org", "10.0.0.256", "10.0.0.255"],
    ["invalid-url", "id.example.org", "id.example.7", "7.example.org"],
    ["invalid-url", "tides.example.org", "tides%20.example.org", "b%C3%BCcher.example.org"],
    ["missing-field", r#""2.0.0""#, "null", r#""tuesday""#],
    ["missing-field", r#"["text/plain"]"#, "[]", r#"["*/*"]"#],
    ["wrong-type", "true", r#""true""#, "false"],
    ["invalid-skill-id", "low-water", "low water", "низкая_вода.v2"],
    ["invalid-media-type", "text/csv", "csv", "text/csv; header=present"],
    ["misspelt-binding", "HTTP+JSON", "HTTP_JSON", "https://example.org/bindings/json"],
    ["legacy-field", VERSION, r#""url": "https://a.example", "version""#, r#""iconUrl": "https://a.example", "version""#],
    ["legacy-field", r#"{"schemes": {"pilot": {"list": ["read"]}}}"#, r#"{"pilot": ["read"]}"#, r#"{"schemes": {"pilot": {"list": []}}}"#],
    ["foreign-field", r#""tags""#, r#""inputSchema": {}, "tags""#, r#""inputModes": ["a/b"], "tags""#],
    ["undeclared-scheme", r#"{"pilot": {"list": ["read"]}}"#, r#"{"skipper": {}}"#, r#"{"pilot": {}}"#],
    ["card-too-large", "harbours", "{9300 bytes}", "{8000 bytes}"],
    ["secret-in-card", "/rpc", "/rpc?api_key=s3cr3t", "/rpc?region=north"],
    ["secret-in-card", "https://id.", "https://me:s3cr3t@id.", "https://me."],
    ["secret-in-card", "harbours", "[https://a.example](https://me:s3cr3t@a.example)", "[https://a.example](https://b.example)"],
    ["invalid-json", r#""low"]"#, r#""low",]"#, r#""low,]"]"#],
    ["duplicate-key", VERSION, r#""version": "1", "version""#, r#""\u0076ersion""#],
    ["not-a-card", TIDES, r#"{"tools": [{"name": "tide"}]}"#, TIDES],
    ["unknown-field", "streaming", "push_notifications", "pushNotifications"],
    ["advised-field", r#""streaming": true"#, r#""extensions": [{}]"#, r#""extensions": [{"uri": "a:b"}]"#],
    ["patch-version", r#""1.0""#, r#""1.0.1""#, r#""1.1""#],
    ["duplicate-tag", r#""low"]"#, r#""tides"]"#, r#""high"]"#],
    ["duplicate-tag", r#""low"]"#, r#""Tides "]"#, r#""tide"]"#],
    ["duplicate-tag", r#""low"]"#, r#""Été", "ÉTÉ"]"#, r#""C", "C++"]"#],
    ["shared-url", "/rest", "/rpc", "/rpc2"],
    ["local-url", "tides.example.org", "localhost:8443", "localhost.example.org"],
    ["local-url", "tides.example.org", "127.1", "128.1"],
    ["local-url", "tides.example.org", "2130706433:8443", "127.example.org"],
    ["local-url", "tides.example.org", "LOCALHOS%54.", "notlocalhost"],
    ["operation-url", "/rest", "/rest/message:send", "/rest/messages"],
    ["operation-url", "/rest", "/rest/message%3Astream/", "/tasks"],
    ["operation-url", "/rest", "/v1/card", "/card"],
    ["operation-url", "/rest", "/rest/extendedAgentCard", "/v1/cards"],
    ["operation-url", "/rest", "/tides.agent-card.json", "/rpc.json"],
    ["placeholder", "tides.example.org", "YOUR_SERVICE_URL_HERE", "yourapples.example.org"],
    ["placeholder", "id.example.org", "id.your-domain.com", "id.your-tides.com"],
    ["placeholder", "/rest", "/YOUR_PROJECT/rest", "/todo/rest"],
    ["placeholder", "Next low tide.", "TODO", "TODO lists, by harbour."],
    ["placeholder", "Next low tide.", "TODO add a description", "<b>Low</b> tide at <harbour>"],
    ["placeholder", "Next low tide.", "Your description here.", "Todo: keeps your task lists."],
    ["placeholder", "tides.example.org", "your-cloud-run-url.run.app", "yourtides.run.app"],
    ["placeholder", "Tide Tables", "{{ agent_name }}", "Todo"],
    ["placeholder", "2.0.0", "${VERSION}", "2"],
    ["placeholder", r#"["tides", "low"]"#, r#"["TODO"]"#, r#"["TODO", "comments"]"#],
    ["placeholder", r#""low"]"#, r#""low"], "examples": ["..."]"#, r#""low"], "examples": ["<harbour>"]"#],
    ["undeclared-scope", r#"["read"]"#, r#"["write"]"#, r#"["read", "plan"]"#],
    ["deprecated-flow", r#""clientCredentials": {"#, r#""password": {"#, r#""authorizationCode": {"authorizationUrl": "https://a.example","#],
    ["file-too-large", "true", "{9300 spaces}true", "{8000 spaces}true"],
];
const REST: &str = r#"https://tides.example.org/rest", "protocolBinding": "HTTP+JSON"#;
const VERSION: &str = r#""version""#;

/// The same for the rules about a build, in the source of a clean agent.
const IN_SOURCE: &[[&str; 4]] = &[
    ["no-card", "/// Helps.", "#[cfg(any())]\n/// Helps.", "#[cfg(all())]\n/// Helps."],
    [
        "unlisted-skill",
        "/// Helps.",
        "#[a2a_card::skill(description = \"A\", tags = [\"a\"])] pub fn a() {}\n/// Helps.",
        "#[a2a_card::skill(description = \"A\", tags = [\"a\"], allow = [\"unlisted-skill\"])] \
         pub fn a() {}\n/// Helps.",
    ],
    [
        "unguarded-extended-card",
        "pub mod desk {",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\"], extended)] pub fn a() {}",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\"])] pub fn a() {}",
    ],
];

/// The same for the rules that only an attribute can break.
const IN_ATTRIBUTE: &[[&str; 4]] = &[
    [
        "not-const",
        "pub mod desk {",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\".to_owned()])] pub fn a() {}",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\"])] pub fn a() {}",
    ],
    [
        "missing-feature",
        "pub mod desk {",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\"], dispatch)] pub fn a() {}",
        "pub mod desk { #[a2a_card::skill(description = \"A\", tags = [\"a\"])] pub fn a() {}",
    ],
    [
        "needs-manifest",
        "/// Helps.",
        "pub struct A;\ntrait Run { fn run(); }\nimpl Run for A { \
         #[a2a_card::skill(description = \"A\", tags = [\"a\"])] fn run() {} }\n/// Helps.",
        "pub struct A;\npub trait Run { fn run(); }\nimpl Run for A { fn run() {} }\n/// Helps.",
    ],
];

/// The rules whose fixtures are in `tests/ui/`: two need the feature `server`, and rustc words one.
const IN_UI: [&str; 3] = ["handler-signature", "missing-dispatch", "not-a-skill"];

fn padded(text: &str) -> String {
    let mut text = text.to_owned();
    for count in [8000, 9300] {
        text = text.replace(&format!("{{{count} bytes}}"), &"é".repeat(count / 2));
        text = text.replace(&format!("{{{count} spaces}}"), &" ".repeat(count));
    }
    text
}

#[test]
fn one_mistake_in_a_card_gives_one_finding() {
    for [id, old, failing, passing] in IN_CARD {
        let judge = |flags: &str, new| {
            Run::piped(&format!("validate --format json {flags}"), edited(TIDES, old, &padded(new)))
        };
        let level = Rule::find(id).unwrap().level;
        let run = judge("", failing);
        assert_eq!(run.rules(), [*id], "{failing}");
        assert_eq!(run.json()[0]["level"], level.to_string());
        assert_ne!(run.json()[0]["help"], "");
        run.exits(i32::from(level == Level::Error)).never_says("s3cr3t");
        judge("--deny-warnings", failing).exits(1);
        judge("--deny-warnings", passing).exits(0);
    }
}

#[test]
fn one_mistake_in_a_build_gives_its_finding() {
    for [id, old, failing, passing] in IN_SOURCE {
        let source = |new| edited(&agent("Desk", ""), old, new);
        let scratch = Scratch::library(id, &source(failing));
        let level = Rule::find(id).unwrap().level;
        scratch.card("").exits(i32::from(level == Level::Error)).says(&format!("{level}[{id}]"));
        scratch
            .write("src/lib.rs", source(passing))
            .card("")
            .exits(0)
            .never_says(&format!("[{id}]"));
    }
}

#[test]
fn one_mistake_in_an_attribute_fails_the_build_with_its_rule() {
    for [id, old, failing, passing] in IN_ATTRIBUTE {
        let source = |new| edited(&agent("Desk", ""), old, new);
        let scratch = Scratch::library(id, &source(failing));
        scratch.card("").exits(2).says(&format!("[{id}]"));
        scratch.write("src/lib.rs", source(passing)).card("").exits(0);
    }
}

const IN_BASE_URL: &str = "repeated-path";

#[test]
fn an_endpoint_given_as_the_base_url_warns() {
    let warning = format!("warning[{IN_BASE_URL}]");
    let scratch = Scratch::library(IN_BASE_URL, &agent("Desk", ""));
    let emit =
        |flags| scratch.card(&format!("--out - --base-url https://b.example{flags}")).exits(0);
    emit("/rpc").says(&warning).says("`https://b.example/rpc/rpc`");
    emit("/rpc --allow repeated-path").never_says(&warning);
    emit("/grpc").never_says(&warning);
    scratch.write("a.json", TIDES);
    scratch.card("diff --base-url https://b.example/rpc a.json a.json").exits(1).says(&warning);
}

#[test]
fn each_rule_has_fixtures_and_an_explanation() {
    let scratch = Scratch::new();
    let list = scratch.card("explain").exits(0).out;
    for Rule { id, summary, explanation, source, .. } in RULES {
        assert!(
            IN_CARD.iter().chain(IN_SOURCE).chain(IN_ATTRIBUTE).any(|[rule, ..]| rule == id)
                || IN_UI.contains(id)
                || crate::search::findable::RULES.contains(id)
                || LIES.iter().any(|(rule, ..)| rule == id)
                || *id == crate::folders::RULE
                || *id == IN_BASE_URL,
            "no fixture for {id}"
        );
        assert!(list.contains(id) && list.contains(summary));
        let page = scratch.card(&format!("explain {id}")).exits(0).out;
        assert!(page.replace('\n', " ").contains(explanation), "{page}");
        assert!(source.starts_with("https://") && page.ends_with(&format!("Source: {source}\n")));
    }
    scratch.card("explain missing-tag").exits(2).says("missing-tags");
}

#[test]
fn the_manuals_rule_page_is_current() {
    const GENERATED: &str = "<!-- The rest is generated from the rule catalog. -->\n";
    let path = repository().join("docs/rules.md");
    let stored = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let mut page = format!("{}{GENERATED}", stored.split_once(GENERATED).unwrap().0);
    for (level, heading) in [(Level::Error, "Errors"), (Level::Warning, "Warnings")] {
        page += &format!("\n## {heading}\n");
        for rule in RULES.iter().filter(|rule| rule.level == level) {
            let Rule { id, summary, explanation, source, .. } = rule;
            page += &format!("\n### {id}\n\n{summary}\n\n{explanation} [Source]({source}).\n");
        }
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(&path, &page).unwrap();
    }
    assert!(stored == page, "docs/rules.md is stale; run this test with UPDATE_DOCS=1");
}
