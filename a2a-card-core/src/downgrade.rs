//! A 1.0 card as a 0.3 card.

use std::collections::HashSet;

use crate::json::{Member, Node, Value, child_pointer};
use crate::notes::Notes;
use crate::rules::v0_3;
use crate::rules::v1_0::SCHEME_WRAPPERS;
use crate::rules::values::major_minor;

/// Why 0.3 cannot say a card safely.
pub struct Refusal {
    pub message: String,
    pub help: &'static str,
}

pub fn downgrade(mut card: Node, notes: &mut Notes) -> Result<Node, Refusal> {
    interfaces(&mut card, notes)?;
    drop_signatures(&mut card, notes);
    if let Some(flag) =
        card.get_mut("capabilities").and_then(|capabilities| capabilities.take("extendedAgentCard"))
    {
        card.set("supportsAuthenticatedExtendedCard", flag.node);
    }
    let lost = card.get_mut("securitySchemes").map(|map| schemes(map, notes)).unwrap_or_default();
    requirements(&mut card, "", &lost, notes)?;
    for (index, skill) in card.get_mut("skills").into_iter().flat_map(Node::items_mut).enumerate() {
        requirements(skill, &format!("/skills/{index}"), &lost, notes)?;
    }
    card.members_mut()
        .sort_by_key(|member| v0_3::CARD.fields.iter().position(|field| field.key == member.key));
    Ok(card)
}

fn interfaces(card: &mut Node, notes: &mut Notes) -> Result<(), Refusal> {
    let all = card.take("supportedInterfaces");
    let (mut kept, mut seen) = (Vec::new(), HashSet::new());
    for (index, interface) in all.iter().flat_map(|all| all.node.items()).enumerate() {
        let pointer = format!("/supportedInterfaces/{index}");
        match (
            interface.text_at("protocolVersion").and_then(major_minor),
            interface.get("url"),
            interface.get("protocolBinding"),
        ) {
            (Some("0.3"), Some(url), Some(binding)) => {
                if interface.get("tenant").is_some_and(|tenant| !tenant.is_default()) {
                    notes.dropped(&format!("{pointer}/tenant"), "A2A 0.3 has no tenants");
                }
                if seen.insert((url.to_compact(), binding.to_compact())) {
                    kept.push((url.clone(), binding.clone()));
                } else {
                    notes.dropped(&pointer, "in A2A 0.3 it repeats an earlier interface");
                }
            }
            _ => notes.dropped(&pointer, "it does not speak A2A 0.3"),
        }
    }
    let mut kept = kept.into_iter();
    let Some((url, transport)) = kept.next() else {
        let help = "if the agent answers 0.3 requests, add an interface with `\"protocolVersion\": \"0.3\"`";
        return Err(Refusal {
            message: "the card has no A2A 0.3 interface, so no 0.3 client could call it".into(),
            help,
        });
    };
    card.set("protocolVersion", "0.3.0".into());
    card.set("url", url);
    card.set("preferredTransport", transport);
    let further: Vec<_> = kept
        .map(|(url, transport)| Node::object([("url", url), ("transport", transport)]))
        .collect();
    if !further.is_empty() {
        card.set("additionalInterfaces", further.into());
    }
    Ok(())
}

/// Flattens each scheme, and gives the names of those that 0.3 cannot express.
fn schemes(map: &mut Node, notes: &mut Notes) -> HashSet<String> {
    let mut lost = HashSet::new();
    let Value::Object(members) = &mut map.value else { return lost };
    members.retain_mut(|Member { key: name, node: scheme, .. }| {
        let pointer = child_pointer("/securitySchemes", name);
        match flatten(scheme, &pointer, notes) {
            Ok(flat) => *scheme = flat,
            Err(why) => {
                notes.dropped(&pointer, why);
                lost.insert(name.clone());
            }
        }
        !lost.contains(name)
    });
    lost
}

fn flatten(scheme: &Node, pointer: &str, notes: &mut Notes) -> Result<Node, &'static str> {
    let wrapped = SCHEME_WRAPPERS.iter().find_map(|(kind, wrapper)| {
        Some((*kind, scheme.get(wrapper).filter(|inner| inner.is_object())?))
    });
    let (kind, inner) = wrapped.ok_or("it is of no known kind")?;
    let mut flat = inner.clone();
    flat.insert_after("", Member::new("type", kind.into()));
    if let Some(location) = flat.take("location") {
        flat.set("in", location.node);
    }
    for Member { key, node: flow, .. } in
        flat.get_mut("flows").into_iter().flat_map(Node::members_mut)
    {
        // The JS client refuses a whole card over a scheme that is left without a flow.
        if key == "deviceCode" {
            return Err("A2A 0.3 has no device code flow");
        }
        if flow.take("pkceRequired").is_some_and(|flag| !flag.node.is_default()) {
            notes.dropped(pointer, "A2A 0.3 cannot say `pkceRequired`");
        }
        if !flow.has("scopes") {
            flow.set("scopes", Node::object([]));
        }
    }
    Ok(flat)
}

fn requirements(
    owner: &mut Node,
    pointer: &str,
    lost: &HashSet<String>,
    notes: &mut Notes,
) -> Result<(), Refusal> {
    let Some(alternatives) =
        owner.take("securityRequirements").filter(|member| !member.node.is_default())
    else {
        return Ok(());
    };
    let pointer = format!("{pointer}/securityRequirements");
    let (mut kept, mut seen) = (Vec::new(), HashSet::new());
    for (index, alternative) in alternatives.node.items().iter().enumerate() {
        let schemes = alternative.members_at("schemes");
        if !is_readable(alternative) || schemes.iter().any(|scheme| lost.contains(&scheme.key)) {
            notes.dropped(&format!("{pointer}/{index}"), "A2A 0.3 cannot express it");
            continue;
        }
        let flat = |scheme: &Member| {
            Member::new(&scheme.key, scheme.node.items_at("list").to_vec().into())
        };
        let flat = Node::from(Value::Object(schemes.iter().map(flat).collect()));
        if seen.insert(flat.to_compact()) {
            kept.push(flat);
        }
    }
    if kept.is_empty() {
        let message = format!(
            "A2A 0.3 can express none of {pointer}, so the card would claim to need no authentication"
        );
        return Err(Refusal {
            message,
            help: "add an alternative that 0.3 has; it has no device code flow",
        });
    }
    owner.set("security", kept.into());
    Ok(())
}

/// What is read of any other requirement would ask for less than it was meant to.
fn is_readable(requirement: &Node) -> bool {
    let is_scope_list = |scheme: &Member| {
        let list = scheme.node.get("list");
        scheme.node.is_object() && list.is_none_or(|list| matches!(list.value, Value::List(_)))
    };
    requirement.is_object()
        && requirement.get("schemes").is_none_or(Node::is_object)
        && requirement.members_at("schemes").iter().all(is_scope_list)
}

pub fn drop_signatures(card: &mut Node, notes: &mut Notes) {
    if card.take("signatures").is_some_and(|signatures| !signatures.node.is_default()) {
        notes.dropped("/signatures", "they do not survive a change; sign the card again");
    }
}
