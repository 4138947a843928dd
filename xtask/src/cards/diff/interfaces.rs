//! Compares two lists of interfaces.

use std::collections::{HashMap, VecDeque};

use a2a_card_core::rules::finding::quoted;
use serde_json::Value;

use super::changes::{Changes, Effect, items, shown};

const IDENTITY: [&str; 4] = ["protocolBinding", "protocolVersion", "tenant", "url"];

/// Says whether any interface was moved, removed or added.
pub fn compare(changes: &mut Changes, old: &Value, new: &Value) -> bool {
    let (old, new) = (items(old), items(new));
    let mut partners = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    // Exact matches first, then those that differ in their URL alone.
    for keys in [&IDENTITY[..], &IDENTITY[..3]] {
        let identity = |interface: &Value| {
            keys.iter().map(|key| interface[key].to_string()).collect::<Vec<_>>()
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
        let (label, url) = (label(interface), shown(&interface["url"]));
        let Some(successor) = partner.map(|index| &new[index]) else {
            changes.add(Effect::Breaking, format!("{label} at {url} removed"));
            continue;
        };
        if interface["url"] != successor["url"] {
            changes.add(
                Effect::Breaking,
                format!("{label} moved from {url} to {}", shown(&successor["url"])),
            );
        }
        changes.fields(&format!("{label}: "), interface, successor, &IDENTITY);
    }
    for (interface, _) in new.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken) {
        changes.add(
            Effect::Harmless,
            format!("{} at {} added", label(interface), shown(&interface["url"])),
        );
    }
    let differs = changes.len() > before;
    if !partners.iter().flatten().is_sorted() {
        let preferred = shown(&new[0]["url"]);
        changes.add(
            Effect::Harmless,
            format!("the order of interfaces changed; clients now prefer {preferred}"),
        );
    }
    differs
}

fn label(interface: &Value) -> String {
    let words: Vec<_> = IDENTITY[..3].iter().filter_map(|key| interface[key].as_str()).collect();
    format!("interface {}", quoted(&words.join(" ")))
}
