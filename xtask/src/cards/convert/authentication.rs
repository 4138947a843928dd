//! Reads `authentication`, where a card of before A2A 0.2 gives its schemes.
//!
//! The old spec has `{"schemes": ["Bearer"]}`. Cards also give objects in that list, the list
//! alone, or one scheme alone.

use std::collections::{BTreeMap, HashSet};

use a2a_card_core::json::{self, MAX_DEPTH, Member, Node, Value};
use a2a_card_core::naming::{folded, kebab_case};
use a2a_card_core::notes::Notes;

pub const KEY: &str = "authentication";

/// How many are rebuilt. Each grows to several times its size, and real cards have a few.
const MOST_SCHEMES: usize = 16;

/// Any one of these schemes lets a caller in. Each is under its folded name; with none, anyone gets in.
pub type Names = BTreeMap<String, String>;

pub fn names(card: &Node) -> Names {
    let Some(field) = card.get(KEY).filter(|field| !is_open(field)) else { return Names::new() };
    entries(field).iter().map(name).map(|name| (folded(name), name.into())).collect()
}

/// The first scheme that guards the agent and that [`lift`] cannot carry over.
pub fn lost(card: &Node) -> Option<&str> {
    let field = card.get(KEY).filter(|field| !is_open(field))?;
    let has_own =
        ["securityRequirements", "security"].iter().any(|it| !card.items_at(it).is_empty());
    let details = details(field);
    let is_lost = |(index, entry): &(usize, &Node)| {
        declares_schemes(card) || *index >= MOST_SCHEMES || rebuilt(entry, &details).is_none()
    };
    entries(field).iter().enumerate().find(is_lost).filter(|_| !has_own).map(|(_, it)| name(it))
}

/// Gives the card the schemes that the field describes in full, as alternatives in the form of 0.3.
/// If that leaves anything out, the field stays, to be reported when it is dropped.
pub fn lift(card: &mut Node, notes: &mut Notes) {
    let Some(field) = card.get(KEY).filter(|_| !declares_schemes(card)) else { return };
    let details = details(field);
    let is_read = |it: &Member| {
        ["schemes", "required", "in", "name"].contains(&&*it.key)
            || it.node.is_default()
            || (it.key == "credentials" && details.has("name"))
    };
    let mut is_whole = !field.has("schemes") || field.members().iter().all(is_read);
    let (mut schemes, mut seen) = (Vec::<Member>::new(), HashSet::new());
    let (mut alternatives, mut all_required) = (Vec::new(), Node::object([]));
    for (index, entry) in entries(field).iter().enumerate() {
        let Some(scheme) = (index < MOST_SCHEMES).then(|| rebuilt(entry, &details)).flatten()
        else {
            is_whole &= is_open_name(name(entry));
            continue;
        };
        if seen.insert(entry.text().map_or_else(|| entry.to_compact(), folded)) {
            let (key, scopes) = (free_key(&scheme, &schemes), entry.items_at("scopes").to_vec());
            match required(entry) {
                Some(true) => all_required.set(&key, scopes.into()),
                _ => alternatives.push(Node::object([(key.as_str(), scopes.into())])),
            }
            schemes.push(Member::new(&key, scheme));
        }
    }
    if !all_required.is_default() {
        alternatives = vec![all_required];
    }
    alternatives.extend(is_open(field).then(|| Node::object([])));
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

fn declares_schemes(card: &Node) -> bool {
    card.get("securitySchemes").is_some_and(|schemes| !schemes.is_default())
}

fn entries(field: &Node) -> &[Node] {
    let listed = field.get("schemes").filter(|it| !(it.is_default() && field.has("type")));
    let listed = listed.unwrap_or(field);
    match &listed.value {
        Value::List(items) => items,
        _ if listed.is_default() => &[],
        _ => std::slice::from_ref(listed),
    }
}

/// An entry that cannot be read still guards the agent.
fn name(entry: &Node) -> &str {
    let kind = entry.text().or(entry.text_at("type"));
    let name = kind.filter(|kind| !kind.eq_ignore_ascii_case("http")).or(entry.text_at("scheme"));
    name.or(kind).unwrap_or("unnamed")
}

/// Whether a caller without credentials gets in.
fn is_open(field: &Node) -> bool {
    let entries = entries(field);
    required(field) == Some(false)
        || entries.iter().all(|entry| required(entry) == Some(false))
        || entries.iter().any(|entry| is_open_name(name(entry)))
}

fn is_open_name(name: &str) -> bool {
    name.is_empty() || ["none", "public"].contains(&folded(name).as_str())
}

fn required(object: &Node) -> Option<bool> {
    if let Value::Bool(flag) = object.get("required")?.value { Some(flag) } else { None }
}

/// Where an API key goes that is given by name alone. The old spec has that as JSON in a string.
fn details(field: &Node) -> Node {
    let written = field.text_at("credentials").and_then(|text| json::parse(text, MAX_DEPTH).ok());
    let source = written.as_ref().unwrap_or(field);
    let members = ["in", "name"]
        .into_iter()
        .filter_map(|key| Some(Member::new(key, source.text_at(key)?.into())));
    Value::Object(members.collect()).into()
}

/// `None` unless a caller could authenticate by what the entry says. Only HTTP's own schemes and
/// mutual TLS need no more than a name. Later steps list the keys that no scheme has as dropped.
fn rebuilt(entry: &Node, details: &Node) -> Option<Node> {
    let name = name(entry);
    let mut scheme = match folded(name).as_str() {
        _ if entry.is_object() => entry.clone(),
        "apikey" => details.clone(),
        _ => Node::object([]),
    };
    for read in ["type", "scheme", "schemes", "scopes", "required"] {
        scheme.take(read);
    }
    let is = |key, usual: &str| scheme.text_at(key).is_none_or(|it| it.eq_ignore_ascii_case(usual));
    let is_in_usual_header =
        is("in", "header") && is("header", "authorization") && is("name", "authorization");
    let kind = match folded(name).as_str() {
        "bearer" | "basic" | "digest" if is_in_usual_header => {
            scheme.set("scheme", name.into());
            "http"
        }
        "apikey" if scheme.has("name") && (scheme.has("in") || scheme.has("location")) => "apiKey",
        "oauth2" if scheme.has("flows") => "oauth2",
        "openidconnect" if scheme.has("openIdConnectUrl") => "openIdConnect",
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
