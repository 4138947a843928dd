//! Compares two lists of interfaces.

use std::collections::{HashMap, VecDeque};

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{BINDING, INTERFACE, INTERFACE_URL, PROTOCOL_VERSION, TENANT};

use super::changes::{Changes, Effect};
use super::values::{Pair, at, items, same, shown};

const IDENTITY: [&str; 4] = [BINDING.key, PROTOCOL_VERSION.key, TENANT.key, INTERFACE_URL.key];

/// Says whether any interface was moved, removed or added.
pub fn compare(changes: &mut Changes, lists: Pair) -> bool {
    let [old, new] = lists.map(items);
    let mut partners = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    // Exact matches first, then those that differ in their URL alone.
    for keys in [&IDENTITY[..], &IDENTITY[..3]] {
        let identity = |interface: &Node| {
            keys.iter()
                .map(|key| interface.get(key).map(Node::to_compact).unwrap_or_default())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let mut free: HashMap<_, VecDeque<_>> = HashMap::new();
        for index in (0..new.len()).filter(|&index| !is_taken[index]) {
            free.entry(identity(&new[index])).or_default().push_back(index);
        }
        for (interface, partner) in
            old.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none())
        {
            *partner = free.get_mut(&identity(interface)).and_then(VecDeque::pop_front);
            partner.inspect(|&index| is_taken[index] = true);
        }
    }

    let before = changes.len();
    for (interface, partner) in old.iter().zip(&partners) {
        let (label, url) = (label(interface), address(interface));
        let Some(successor) = partner.map(|index| &new[index]) else {
            changes.add(Effect::Breaking, format!("{label} at {url} removed"));
            continue;
        };
        let pair = [Some(interface), Some(successor)];
        if !same(at(pair, INTERFACE_URL.key)) {
            changes.add(
                Effect::Breaking,
                format!("{label} moved from {url} to {}", address(successor)),
            );
        }
        changes.fields(&format!("{label}: "), &INTERFACE, pair, &IDENTITY);
    }
    for (interface, _) in new.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken) {
        changes
            .add(Effect::Harmless, format!("{} at {} added", label(interface), address(interface)));
    }
    let differs = changes.len() > before;
    if !partners.iter().flatten().is_sorted() {
        let preferred = address(&new[0]);
        changes.add(
            Effect::Harmless,
            format!("the order of interfaces changed; clients now prefer {preferred}"),
        );
    }
    differs
}

fn address(interface: &Node) -> String {
    shown(interface.get(INTERFACE_URL.key))
}

fn label(interface: &Node) -> String {
    let words: Vec<_> = IDENTITY[..3].iter().filter_map(|key| interface.text_at(key)).collect();
    format!("interface {}", quoted(&words.join(" ")))
}
