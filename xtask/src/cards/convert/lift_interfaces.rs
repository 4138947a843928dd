//! Makes one list of a card's 1.0 interfaces and its older endpoints.

use std::collections::{HashMap, HashSet};

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::v1_0::{BINDING, INTERFACE, INTERFACE_URL, INTERFACES, PROTOCOL_VERSION};
use a2a_card_core::rules::values::{major_minor, respelt_binding};

use super::growth::may_multiply;
use super::respell::respell;

/// Each interface may get a copy of the card's version, so a longer one counts as none.
const LONGEST_VERSION: usize = 20;

pub fn lift(card: &mut Node, notes: &mut Notes) {
    let stated = card.take("protocolVersion").map(|member| member.node);
    let version = stated.as_ref().and_then(Node::text).and_then(major_minor);
    let version = version.filter(|version| version.len() <= LONGEST_VERSION);
    let drafted = drafted_versions(card, notes);
    let version = version.or(drafted.first().copied());
    let mut legacy = legacy_interfaces(card, notes);
    for further in drafted.into_iter().filter(|drafted| Some(*drafted) != version) {
        let interfaces =
            card.items_at(INTERFACES.key).iter().chain(legacy.iter().map(|(_, it)| it));
        legacy.extend(copies_for(further, &Vec::from_iter(interfaces)));
    }

    let mut known = Known::default();
    let listed = card.get_mut(INTERFACES.key).into_iter().flat_map(Node::items_mut);
    for (index, interface) in listed.enumerate() {
        let pointer = format!("/{}/{index}", INTERFACES.key);
        rename_transport(interface, &pointer, notes);
        complete(interface, version.unwrap_or("1.0"), &pointer, notes);
        known.remember(interface);
    }
    let mut added = Vec::new();
    for (pointer, mut interface) in legacy {
        respell(&mut interface, &INTERFACE, &pointer, notes);
        rename_transport(&mut interface, &pointer, &mut Notes::default());
        if let Some(version) = version.filter(|_| !interface.has(PROTOCOL_VERSION.key)) {
            interface.set(PROTOCOL_VERSION.key, version.into());
        }
        if interface.is_object() && known.has(&interface) {
            notes.dropped(&pointer, "`supportedInterfaces` has it already");
            continue;
        }
        notes.repaired(&pointer, "moved to `supportedInterfaces`");
        // A top-level `url` is a 0.3 endpoint, unless the card says otherwise.
        complete(&mut interface, "0.3", &pointer, notes);
        known.remember(&interface);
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

/// A draft of 1.0 has one list of versions for all interfaces. The newest comes first.
fn drafted_versions(card: &mut Node, notes: &mut Notes) -> Vec<&'static str> {
    let Some(list) = card.take("protocolVersions") else { return Vec::new() };
    let listed = || list.node.items().iter().filter_map(Node::text).filter_map(major_minor);
    let known = ["1.0", "0.3"].into_iter().filter(|known| listed().any(|it| it == *known));
    let known = Vec::from_iter(known);
    if known.len() == list.node.items().len() {
        notes.repaired("/protocolVersions", "each interface now gives its own");
    } else {
        notes.dropped("/protocolVersions", "only 1.0 and 0.3 are taken from it");
    }
    known
}

/// Each interface that states no version, once more for this one.
fn copies_for(version: &str, interfaces: &[&Node]) -> Vec<(String, Node)> {
    if !may_multiply(interfaces.iter().copied()) {
        return Vec::new();
    }
    let copy = |interface: &Node| {
        let mut copy = interface.clone();
        copy.set(PROTOCOL_VERSION.key, version.into());
        ("/protocolVersions".to_owned(), copy)
    };
    interfaces
        .iter()
        .copied()
        .filter(|it| it.is_object() && !it.has(PROTOCOL_VERSION.key))
        .map(copy)
        .collect()
}

/// The interfaces so far.
#[derive(Default)]
struct Known {
    /// A number for each text, as every interface is held four times.
    numbers: HashMap<String, u32>,
    identities: HashSet<Identity>,
}

/// An address, a binding and a version. `None` stands for any.
type Identity = [Option<u32>; 3];

impl Known {
    fn has(&mut self, interface: &Node) -> bool {
        let identity = self.identity(interface);
        self.identities.contains(&identity)
    }

    /// An older endpoint is this interface if they agree in all that it states.
    fn remember(&mut self, interface: &Node) {
        let [address, binding, version] = self.identity(interface);
        for binding in [None, binding] {
            self.identities.extend([[address, binding, None], [address, binding, version]]);
        }
    }

    fn identity(&mut self, interface: &Node) -> Identity {
        let mut part = |key, usual: fn(&str) -> &str| {
            let node = interface.get(key)?;
            let text = match node.text() {
                Some(text) => usual(text).to_owned(),
                None => node.to_compact(),
            };
            let next = self.numbers.len() as u32;
            Some(*self.numbers.entry(text).or_insert(next))
        };
        [
            part(INTERFACE_URL.key, |address| address),
            part(BINDING.key, |binding| respelt_binding(binding).unwrap_or(binding)),
            part(PROTOCOL_VERSION.key, |version| major_minor(version).unwrap_or(version)),
        ]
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
