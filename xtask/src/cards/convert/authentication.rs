//! Reads `authentication`, where a card of before A2A 0.2 gives its schemes.
//!
//! The old spec has `{"schemes": ["Bearer"]}`. Cards also give objects in that list, the list
//! alone, or one scheme alone.

use std::collections::{BTreeMap, HashSet};

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::naming::{folded, kebab_case};
use a2a_card_core::notes::Notes;

pub const KEY: &str = "authentication";

/// How many are rebuilt. Each grows to several times its size, and real cards have a few.
const MOST_SCHEMES: usize = 16;

/// Any one of these schemes lets a caller in. Each is under its folded name; with none, anyone gets in.
pub type Names = BTreeMap<String, String>;

pub fn names(card: &Node) -> Names {
    let Some(field) = card.get(KEY) else { return Names::new() };
    let names = entries(field).iter().filter_map(name);
    let names: Names = names.map(|name| (folded(name), name.into())).collect();
    if is_optional(field) || names.keys().any(|name| is_open(name)) { Names::new() } else { names }
}

/// Gives the card the schemes that the field describes in full, as alternatives in the form of 0.3.
/// If that leaves anything out, the field stays, to be reported when it is dropped.
pub fn lift(card: &mut Node, notes: &mut Notes) {
    let Some(field) = card.get(KEY).filter(|_| !card.has("securitySchemes")) else { return };
    let (mut schemes, mut alternatives) = (Vec::<Member>::new(), Vec::new());
    let mut seen = HashSet::new();
    let is_read = |it: &Member| ["schemes", "required"].contains(&&*it.key) || it.node.is_default();
    let mut is_whole = !field.has("schemes") || field.members().iter().all(is_read);
    for entry in entries(field) {
        let Some(scheme) = rebuilt(entry).filter(|_| schemes.len() < MOST_SCHEMES) else {
            let is_open = name(entry).is_some_and(is_open);
            alternatives.extend(is_open.then(|| Node::object([])));
            is_whole &= is_open;
            continue;
        };
        if seen.insert(entry.to_compact()) {
            let key = free_key(&scheme, &schemes);
            let scopes = entry.items_at("scopes").to_vec();
            alternatives.push(Node::object([(key.as_str(), scopes.into())]));
            schemes.push(Member::new(&key, scheme));
        }
    }
    alternatives.extend(is_optional(field).then(|| Node::object([])));
    if is_whole && !alternatives.is_empty() {
        card.take(KEY);
        notes.repaired("/authentication", "rewritten as security schemes and requirements");
    }
    if !schemes.is_empty() {
        card.set("securitySchemes", Value::Object(schemes).into());
        if !card.has("security") {
            card.set("security", alternatives.into());
        }
    }
}

fn entries(field: &Node) -> &[Node] {
    let listed = field.get("schemes").unwrap_or(field);
    match &listed.value {
        Value::List(items) => items,
        _ => std::slice::from_ref(listed),
    }
}

fn name(entry: &Node) -> Option<&str> {
    let kind = entry.text().or(entry.text_at("type"));
    kind.filter(|kind| !kind.eq_ignore_ascii_case("http")).or(entry.text_at("scheme")).or(kind)
}

fn is_open(name: &str) -> bool {
    ["", "none", "public"].contains(&folded(name).as_str())
}

fn is_optional(field: &Node) -> bool {
    field.get("required").is_some_and(|flag| matches!(flag.value, Value::Bool(false)))
}

/// `None` unless a caller could authenticate by what the entry says. Only HTTP's own schemes and
/// mutual TLS need no more than a name. Later steps list the keys that no scheme has as dropped.
fn rebuilt(entry: &Node) -> Option<Node> {
    let name = name(entry)?;
    let mut scheme = if entry.is_object() { entry.clone() } else { Node::object([]) };
    for read in ["type", "scheme", "scopes", "required"] {
        scheme.take(read);
    }
    let is_in_own_header =
        entry.text_at("header").is_some_and(|name| !name.eq_ignore_ascii_case("authorization"));
    let kind = match folded(name).as_str() {
        "bearer" | "basic" | "digest" if !is_in_own_header => {
            scheme.set("scheme", name.into());
            "http"
        }
        "apikey" if entry.has("name") && (entry.has("in") || entry.has("location")) => "apiKey",
        "oauth2" if entry.has("flows") => "oauth2",
        "openidconnect" if entry.has("openIdConnectUrl") => "openIdConnect",
        "mutualtls" | "mtls" => "mutualTLS",
        _ => return None,
    };
    scheme.set("type", kind.into());
    Some(scheme)
}

/// Such as `bearer` or `api-key`, with a number if an earlier scheme has that name.
fn free_key(scheme: &Node, earlier: &[Member]) -> String {
    let stem = match scheme.text_at("scheme") {
        Some(http) => folded(http),
        None => kebab_case(scheme.text_at("type").unwrap_or_default()),
    };
    if earlier.iter().any(|other| other.key == stem) {
        return format!("{stem}-{}", earlier.len() + 1);
    }
    stem
}

/// Whether `converted` lets anyone in, although `original` names schemes in the field.
pub fn is_lost(original: &Node, converted: &Node) -> bool {
    let has_none = |key| converted.items_at(key).is_empty();
    !names(original).is_empty() && has_none("securityRequirements") && has_none("security")
}
