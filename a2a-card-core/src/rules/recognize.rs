//! Tells what a document is before any rule set judges it.

use super::catalog::NOT_A_CARD;
use super::finding::quoted;
use super::options::RuleSet;
use super::{v0_3, v1_0};
use crate::Finding;
use crate::json::Node;

/// The version that a card is judged by, unless the user names one.
pub fn card_version(card: &Node) -> RuleSet {
    let declares_1_x =
        card.text_at("protocolVersion").is_some_and(|version| version.starts_with("1."));
    if card.has("url") && !card.has("supportedInterfaces") && !declares_1_x {
        RuleSet::V0_3
    } else {
        RuleSet::V1_0
    }
}

pub fn is_snapshot(document: &Node) -> bool {
    document.has("registry") && document.has("skillsIndexed")
}

/// Whether this is the output of `gcloud agent-registry agents describe`.
pub fn is_registry_entry(document: &Node) -> bool {
    document.text_at("name").is_some_and(|name| is_resource(name, "/agents/"))
        || (document.has("displayName") && document.has("protocols"))
}

pub fn is_from_registry(document: &Node) -> bool {
    is_snapshot(document) || is_registry_entry(document)
}

fn is_resource(name: &str, collection: &str) -> bool {
    name.starts_with("projects/") && name.contains(collection)
}

/// A finding for text that is a web page, which servers give for any unknown path.
pub fn html_page(text: &str) -> Option<Finding> {
    let help = "check the address: the server gave a page, such as an error or a login, instead";
    text.trim_start().starts_with('<').then(|| mistaken("an HTML page", "an Agent Card", help))
}

/// A finding that says what `document` is, when it is no Agent Card.
pub fn not_a_card(document: &Node) -> Option<Finding> {
    let (what, help) = identify(document)?;
    Some(mistaken(&what, "an Agent Card", &help).at("", document.place))
}

/// A finding that says what `document` is, when it is no MCP tool list.
pub fn not_a_tool_list(document: &Node) -> Option<Finding> {
    let (what, help) = match identify(document) {
        None => ("an Agent Card".into(), "leave out `--kind toolspec`"),
        Some(_) if document.has("tools") => return None,
        Some((what, _)) => (what, r#"give the `result` of `tools/list`: `{"tools": […]}`"#),
    };
    Some(mistaken(&what, "an MCP tool list", help).at("", document.place))
}

fn mistaken(what: &str, wanted: &str, help: &str) -> Finding {
    Finding::new(&NOT_A_CARD, &format!("this looks like {what}, not {wanted}"), help)
}

fn has_card_fields(document: &Node) -> bool {
    ["supportedInterfaces", "supported_interfaces", "defaultInputModes", "default_input_modes"]
        .iter()
        .any(|key| document.has(key))
}

/// Whether this is a JWK or a JWK Set.
pub fn is_key_file(document: &Node) -> bool {
    has_keys(document) && identify(document).is_some()
}

fn has_keys(document: &Node) -> bool {
    let is_set =
        || !document.has("name") || document.items_at("keys").iter().any(|key| key.has("kty"));
    document.has("kty") || (document.has("keys") && is_set())
}

fn identify(document: &Node) -> Option<(String, String)> {
    const GIVE_CARD: &str = "give the agent's agent-card.json";
    let has_any = |keys: &[&str]| keys.iter().any(|key| document.has(key));
    let is_known = |key: &str| v1_0::CARD.field(key).or(v0_3::CARD.field(key)).is_some();
    let known_keys = document.members().iter().filter(|member| is_known(&member.key)).count();
    let is_mostly_known = known_keys * 2 > document.members().len();
    // Other formats have a name, a description and a version too, but seldom these.
    let own_keys = ["url", "capabilities", "preferredTransport", "protocolVersion"];
    let own_keys = own_keys.into_iter().filter(|key| document.has(key)).count();
    let is_incomplete_card = match own_keys {
        0 => false,
        // An MCP server's description has some of them, and so may a package.json.
        _ if has_any(&["tools", "scripts", "dependencies"]) => document.has("url") && own_keys > 1,
        _ => is_mostly_known || own_keys > 1,
    };
    let (what, help) = if !document.is_object() {
        (document.type_name(), "a card is one JSON object")
    } else if has_card_fields(document) {
        return None;
    } else if is_snapshot(document) {
        ("a registry snapshot", "compare it with a card: `card diff SNAPSHOT CARD`")
    } else if is_registry_entry(document) {
        ("a registry's description of an agent", "pass it to `card snapshot` or `card diff`")
    } else if document.text_at("name").is_some_and(|name| is_resource(name, "/services/")) {
        (
            "a registry's description of a service",
            "pass its `registryResource` to `agents describe`",
        )
    } else if document.items_at("skills").iter().any(Node::is_object)
        || (document.has("name") && is_incomplete_card)
    {
        return None;
    } else if document.has("tools") {
        ("an MCP tool list", "check it with `card validate --kind toolspec`")
    } else if document.has("jsonrpc") {
        ("a JSON-RPC message", GIVE_CARD)
    } else if has_any(&["openapi", "swagger"]) {
        ("an OpenAPI description", GIVE_CARD)
    } else if has_keys(document) {
        ("a key file", GIVE_CARD)
    } else if has_any(&["dependencies", "devDependencies", "scripts"]) {
        ("a package.json", GIVE_CARD)
    } else if !document.has("capabilities")
        && has_any(&["name_for_model", "mcpServers", "commands", "hooks", "author"])
    {
        ("a plugin manifest", GIVE_CARD)
    } else if let Some(inner) =
        document.members().iter().find(|member| has_card_fields(&member.node))
    {
        let help = format!("save the value of {} by itself", quoted(&inner.key));
        return Some(("a wrapper around a card".into(), help));
    } else if is_mostly_known {
        return None;
    } else if has_any(&["error", "detail"]) {
        ("an error response", "check the address and any credentials that it needs")
    } else if document.members().is_empty() {
        ("an empty object", GIVE_CARD)
    } else {
        ("some other JSON format", "a card has `name`, `supportedInterfaces` and `skills`")
    };
    Some((what.into(), help.into()))
}
