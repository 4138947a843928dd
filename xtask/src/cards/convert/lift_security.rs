//! Gives older security schemes and requirements their 1.0 form.

use std::collections::{HashMap, HashSet};

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::{folded, kebab_case};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{FLOWS, SCHEME_WRAPPERS};

use super::authentication;
use super::growth::may_multiply;

/// For each scheme that had several flows, the schemes made for its further flows.
type Splits = HashMap<String, Vec<String>>;

pub fn lift(card: &mut Node, notes: &mut Notes) {
    authentication::lift(card, notes);
    let may_split = may_multiply(security_parts(card));
    let splits = card.get_mut("securitySchemes").map(|map| schemes(map, may_split, notes));
    let splits = splits.unwrap_or_default();
    requirements(card, "", &splits, notes);
    for (index, skill) in card.get_mut("skills").into_iter().flat_map(Node::items_mut).enumerate() {
        requirements(skill, &format!("/skills/{index}"), &splits, notes);
    }
}

/// What may be repeated for each further flow of a scheme.
fn security_parts(card: &Node) -> impl Iterator<Item = &Node> {
    let owners = card.items_at("skills").iter().chain([card]);
    let lists = owners.flat_map(|owner| [owner.get("security"), owner.get("securityRequirements")]);
    lists.flatten().chain(card.get("securitySchemes"))
}

fn schemes(map: &mut Node, may_split: bool, notes: &mut Notes) -> Splits {
    let mut splits = Splits::new();
    let Value::Object(members) = &mut map.value else { return splits };
    let mut names: HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
    let mut clashes = 1;
    for Member { key: name, mut node, .. } in std::mem::take(members) {
        let pointer = child_pointer("/securitySchemes", &name);
        wrap(&mut node, &pointer, notes);
        let further_flows = if may_split { take_further_flows(&mut node) } else { Vec::new() };
        members.push(Member::new(&name, node.clone()));
        let mut copies = Vec::new();
        for flow in further_flows {
            // Every requirement repeats the name, so it takes only the letters that name the flow.
            let stem = kebab_case(&flow.key.replace(|letter: char| !letter.is_ascii(), ""));
            let mut copy_name = format!("{name}-{stem}");
            while !names.insert(copy_name.clone()) {
                clashes += 1;
                copy_name = format!("{name}-{stem}-{clashes}");
            }
            let how = format!(
                "a 1.0 scheme has one flow, so `{}` is now the scheme {}",
                flow.key,
                quoted(&copy_name)
            );
            notes.repaired(&pointer, &how);
            let mut copy = node.clone();
            if let Some(oauth) = copy.get_mut("oauth2SecurityScheme") {
                oauth.set("flows", Value::Object(vec![flow]).into());
            }
            members.push(Member::new(&copy_name, copy));
            copies.push(copy_name);
        }
        if !copies.is_empty() {
            splits.insert(name, copies);
        }
    }
    splits
}

fn wrap(scheme: &mut Node, pointer: &str, notes: &mut Notes) {
    let kind = folded(scheme.text_at("type").unwrap_or_default());
    // Some cards name the 1.0 wrapper's stem instead, as in `"type": "httpAuth"`.
    let is_named = |(old, wrapper): &&(&str, &str)| {
        kind == folded(old) || kind == folded(wrapper.trim_end_matches("SecurityScheme"))
    };
    let Some((_, wrapper)) = SCHEME_WRAPPERS.iter().find(is_named) else { return };
    // A mixed card may have both forms, and then the flat keys are the strays.
    if SCHEME_WRAPPERS.iter().any(|(_, wrapper)| scheme.get(wrapper).is_some_and(Node::is_object)) {
        return;
    }
    scheme.take("type");
    if let Some(location) = scheme.take("in") {
        scheme.set("location", location.node);
    }
    *scheme = Node::object([(wrapper, scheme.clone())]);
    notes.repaired(pointer, &format!("wrapped in `{wrapper}`"));
}

fn take_further_flows(scheme: &mut Node) -> Vec<Member> {
    let Some(flows) =
        scheme.get_mut("oauth2SecurityScheme").and_then(|oauth| oauth.get_mut("flows"))
    else {
        return Vec::new();
    };
    let keys: Vec<_> = flows
        .members()
        .iter()
        .filter(|flow| flow.node.is_object())
        .map(|flow| flow.key.clone())
        .collect();
    let present = FLOWS
        .fields
        .iter()
        .filter_map(|field| keys.iter().find(|key| folded(key) == folded(field.key)));
    present.skip(1).filter_map(|key| flows.take(key)).collect()
}

fn requirements(owner: &mut Node, pointer: &str, splits: &Splits, notes: &mut Notes) {
    let mut alternatives = take_items(owner.get_mut("securityRequirements"));
    let listed = alternatives.len();
    if owner.get("security").is_some_and(|old| matches!(old.value, Value::List(_))) {
        alternatives.extend(take_items(owner.get_mut("security")));
        owner.take("security");
        notes.repaired(&format!("{pointer}/security"), "rewritten as `securityRequirements`");
    }
    let mut lifted = Vec::new();
    let mut seen = HashSet::new();
    for (index, alternative) in alternatives.into_iter().enumerate() {
        let modern = modern_requirement(&alternative);
        let was_listed = index < listed;
        if was_listed && modern.to_compact() != alternative.to_compact() {
            notes.repaired(
                &format!("{pointer}/securityRequirements/{index}"),
                "given the 1.0 shape",
            );
        }
        // A mixed card says the same in both places.
        if seen.insert(modern.to_compact().replace(r#"{"list":[]}"#, "{}")) || was_listed {
            let further = with_further_flows(&modern, splits);
            lifted.push(modern);
            lifted.extend(further);
        }
    }
    if !lifted.is_empty() {
        if listed == 0 && owner.get("securityRequirements").is_some_and(|old| !old.is_default()) {
            notes.dropped(&format!("{pointer}/securityRequirements"), "it is no list");
        }
        owner.set("securityRequirements", lifted.into());
    }
}

fn take_items(list: Option<&mut Node>) -> Vec<Node> {
    match list.map(|list| &mut list.value) {
        Some(Value::List(items)) => std::mem::take(items),
        _ => Vec::new(),
    }
}

fn modern_requirement(requirement: &Node) -> Node {
    let is_modern =
        requirement.get("schemes").is_some_and(|schemes| !matches!(schemes.value, Value::List(_)));
    let mut modern = match requirement.members() {
        [_, ..] if !is_modern => Node::object([("schemes", requirement.clone())]),
        _ => requirement.clone(),
    };
    for scopes in modern.get_mut("schemes").into_iter().flat_map(Node::members_mut) {
        if let Value::List(list) = &scopes.node.value {
            scopes.node = if list.is_empty() {
                Node::object([])
            } else {
                Node::object([("list", scopes.node.clone())])
            };
        }
    }
    modern
}

/// Any flow of a scheme met the old requirement, so each further flow is a further alternative.
/// Several such schemes in one requirement step through their flows together.
fn with_further_flows(requirement: &Node, splits: &Splits) -> Vec<Node> {
    let counts =
        requirement.members_at("schemes").iter().filter_map(|scheme| splits.get(&scheme.key));
    let alternative = |round: usize| {
        let mut alternative = requirement.clone();
        for scheme in alternative.get_mut("schemes").into_iter().flat_map(Node::members_mut) {
            if let Some(copy) = splits.get(&scheme.key).and_then(|copies| copies.get(round)) {
                scheme.key.clone_from(copy);
            }
        }
        alternative
    };
    (0..counts.map(Vec::len).max().unwrap_or(0)).map(alternative).collect()
}
