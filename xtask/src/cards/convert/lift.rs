//! Moves what a 0.3 or older card says to where 1.0 has it. Values are not touched.

use std::collections::HashSet;

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::values::major_minor;

use super::lift_security;

pub fn lift(card: &mut Node, notes: &mut Notes) {
    interfaces(card, notes);
    extended_card(card, notes);
    lift_security::lift(card, notes);
}

fn interfaces(card: &mut Node, notes: &mut Notes) {
    let stated = card.take("protocolVersion").map(|member| member.node);
    let version = stated.as_ref().and_then(Node::text).and_then(major_minor);
    let is_1_0 = card.has("supportedInterfaces");
    let assumed = version.unwrap_or(if is_1_0 { "1.0" } else { "0.3" });

    let mut interfaces = card.items_at("supportedInterfaces").to_vec();
    for (index, interface) in interfaces.iter_mut().enumerate() {
        complete(interface, assumed, &format!("/supportedInterfaces/{index}"), notes);
    }
    let address = |interface: &Node| interface.get("url").map(Node::to_compact);
    let identity = |interface: &Node| {
        (address(interface), interface.get("protocolBinding").map(Node::to_compact))
    };
    let listed: HashSet<_> = interfaces.iter().map(address).collect();
    let mut added = HashSet::new();
    let mut legacy = legacy_interfaces(card, notes);
    // A top-level `url` is a 0.3 endpoint, unless the card says otherwise.
    let legacy_version = version.unwrap_or("0.3");
    for (pointer, interface) in &mut legacy {
        complete(interface, legacy_version, pointer, &mut Notes::default());
        if listed.contains(&address(interface)) || !added.insert(identity(interface)) {
            notes.dropped(pointer, "`supportedInterfaces` has it already");
        } else {
            let how =
                format!("moved to `supportedInterfaces`, as an interface of A2A {legacy_version}");
            notes.repaired(pointer, &how);
            interfaces.push(interface.clone());
        }
    }
    if stated.is_some() {
        notes.repaired("/protocolVersion", "each interface now gives its own");
    }
    if !interfaces.is_empty() {
        card.set("supportedInterfaces", interfaces.into());
    }
}

/// Takes `url` and `additionalInterfaces` off the card, each with its pointer.
fn legacy_interfaces(card: &mut Node, notes: &mut Notes) -> Vec<(String, Node)> {
    let mut legacy = Vec::new();
    match (card.take("url"), card.take("preferredTransport")) {
        (Some(url), transport) => {
            let mut main = Node::object([("url", url.node)]);
            if let Some(transport) = transport {
                main.set("transport", transport.node);
            }
            legacy.push(("/url".to_owned(), main));
        }
        (None, Some(_)) => {
            notes.dropped("/preferredTransport", "the first interface is the preferred one")
        }
        (None, None) => {}
    }
    match card.take("additionalInterfaces").map(|member| member.node.value) {
        Some(Value::List(items)) if !items.is_empty() => {
            let pointers = (0..).map(|index| format!("/additionalInterfaces/{index}"));
            legacy.extend(pointers.zip(items));
        }
        Some(_) => notes.dropped("/additionalInterfaces", "it lists no interface"),
        None => {}
    }
    legacy
}

fn complete(interface: &mut Node, version: &str, pointer: &str, notes: &mut Notes) {
    if !interface.is_object() {
        return;
    }
    if !interface.has("protocolBinding") {
        let transport = interface.take("transport").map(|member| member.node);
        let how = if transport.is_some() {
            "`transport` is now `protocolBinding`"
        } else {
            "assumed `JSONRPC`"
        };
        notes.repaired(pointer, how);
        interface.set("protocolBinding", transport.unwrap_or_else(|| "JSONRPC".into()));
    }
    if !interface.has("protocolVersion") {
        notes.repaired(pointer, &format!("assumed A2A {version}"));
        interface.set("protocolVersion", version.into());
    }
}

fn extended_card(card: &mut Node, notes: &mut Notes) {
    const KEY: &str = "supportsAuthenticatedExtendedCard";
    let Some(flag) = card.take(KEY) else { return };
    if !card.has("capabilities") {
        card.set("capabilities", Node::object([]));
    }
    match card.get_mut("capabilities").filter(|capabilities| capabilities.is_object()) {
        Some(capabilities) if !capabilities.has("extendedAgentCard") => {
            capabilities.set("extendedAgentCard", flag.node);
            notes.repaired(&format!("/{KEY}"), "moved to `capabilities.extendedAgentCard`");
        }
        _ => notes.dropped(&format!("/{KEY}"), "`capabilities` decides this in A2A 1.0"),
    }
}
