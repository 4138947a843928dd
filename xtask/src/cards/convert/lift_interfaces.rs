//! Makes one list of a card's 1.0 interfaces and its older endpoints.

use std::collections::HashSet;

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::v1_0::{BINDING, INTERFACE, INTERFACE_URL, INTERFACES, PROTOCOL_VERSION};
use a2a_card_core::rules::values::{major_minor, respelt_binding};

use super::respell::respell;

/// An address, a binding and a version. `None` stands for any.
type Identity = (Option<String>, Option<String>, Option<String>);

pub fn lift(card: &mut Node, notes: &mut Notes) {
    let stated = card.take("protocolVersion").map(|member| member.node);
    let version = stated.as_ref().and_then(Node::text).and_then(major_minor);
    let legacy = legacy_interfaces(card, notes);

    let mut known = HashSet::new();
    let listed = card.get_mut(INTERFACES.key).into_iter().flat_map(Node::items_mut);
    for (index, interface) in listed.enumerate() {
        let pointer = format!("/{}/{index}", INTERFACES.key);
        rename_transport(interface, &pointer, notes);
        complete(interface, version.unwrap_or("1.0"), &pointer, notes);
        remember(interface, &mut known);
    }
    let mut added = Vec::new();
    for (pointer, mut interface) in legacy {
        respell(&mut interface, &INTERFACE, &pointer, notes);
        rename_transport(&mut interface, &pointer, &mut Notes::default());
        if let Some(version) = version.filter(|_| !interface.has(PROTOCOL_VERSION.key)) {
            interface.set(PROTOCOL_VERSION.key, version.into());
        }
        if interface.is_object() && known.contains(&identity(&interface)) {
            notes.dropped(&pointer, "`supportedInterfaces` has it already");
            continue;
        }
        notes.repaired(&pointer, "moved to `supportedInterfaces`");
        // A top-level `url` is a 0.3 endpoint, unless the card says otherwise.
        complete(&mut interface, "0.3", &pointer, notes);
        remember(&interface, &mut known);
        added.push(interface);
    }
    match stated {
        Some(_) if version.is_none() => notes.dropped("/protocolVersion", "it is no version"),
        Some(_) => notes.repaired("/protocolVersion", "each interface now gives its own"),
        None => {}
    }
    match card.get_mut(INTERFACES.key).map(|listed| &mut listed.value) {
        _ if added.is_empty() => {}
        Some(Value::List(listed)) => listed.extend(added),
        other => {
            if other.is_some() {
                notes.dropped("/supportedInterfaces", "it is no list");
            }
            card.set(INTERFACES.key, added.into());
        }
    }
}

fn identity(interface: &Node) -> Identity {
    let part = |key, usual: fn(&str) -> Option<&str>| {
        let node = interface.get(key)?;
        Some(
            node.text()
                .map_or_else(|| node.to_compact(), |text| usual(text).unwrap_or(text).to_owned()),
        )
    };
    (
        part(INTERFACE_URL.key, |_| None),
        part(BINDING.key, |binding| respelt_binding(binding)),
        part(PROTOCOL_VERSION.key, major_minor),
    )
}

/// An older endpoint is this interface if they agree in all that it states.
fn remember(interface: &Node, known: &mut HashSet<Identity>) {
    let (address, binding, version) = identity(interface);
    for binding in [None, binding] {
        for version in [None, version.clone()] {
            known.insert((address.clone(), binding.clone(), version));
        }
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

fn rename_transport(interface: &mut Node, pointer: &str, notes: &mut Notes) {
    if !interface.has(BINDING.key)
        && let Some(transport) = interface.take("transport")
    {
        notes.repaired(pointer, "`transport` is now `protocolBinding`");
        interface.set(BINDING.key, transport.node);
    }
}

/// An entry without an address is left for the rules to report.
fn complete(interface: &mut Node, version: &str, pointer: &str, notes: &mut Notes) {
    let Some(address) = interface.get(INTERFACE_URL.key) else { return };
    if !interface.has(BINDING.key) {
        match address.text().and_then(hinted_binding) {
            Some(hinted) => {
                let what = format!(
                    "assumed `JSONRPC`, as no binding is stated, but the address suggests `{hinted}`"
                );
                notes.doubted(pointer, &what);
            }
            None => notes.repaired(pointer, "assumed `JSONRPC`, as no binding is stated"),
        }
        interface.set(BINDING.key, "JSONRPC".into());
    }
    if !interface.has(PROTOCOL_VERSION.key) {
        notes.repaired(pointer, &format!("assumed A2A {version}"));
        interface.set(PROTOCOL_VERSION.key, version.into());
    }
}

/// From a word such as `grpc` in the address.
fn hinted_binding(address: &str) -> Option<&'static str> {
    let words = address.rsplit(|letter: char| !letter.is_alphanumeric());
    words.filter_map(respelt_binding).next().filter(|binding| *binding != "JSONRPC")
}
