//! What Google Cloud Agent Registry indexes of a card.

use std::collections::HashSet;

use a2a_card_core::json::Node;
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::values::{core_binding, major_minor};
use a2a_card_core::rules::{RuleSet, recognize};
use serde::{Deserialize, Serialize};

use super::convert::lift;

const REGISTRY: &str = "google-cloud-agent-registry";
const WITH_CARD: &str = "A2A_AGENT_CARD";
pub const NO_SPEC: &str = "NO_SPEC";

/// Users commit these, so a field may be added with a default but never changed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    registry: String,
    pub display_name: String,
    pub spec_type: String,
    /// Absent when the entry has no card.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card_version: Option<String>,
    pub skills_indexed: Vec<String>,
    pub search_keywords: Vec<String>,
    pub interfaces: Vec<Interface>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Interface {
    pub url: String,
    pub protocol_binding: String,
}

impl Snapshot {
    /// From a snapshot, a registry's description or a card.
    pub fn of(root: &Node) -> serde_json::Result<Self> {
        if recognize::is_snapshot(root) {
            serde_json::from_value(root.into())
        } else if recognize::is_registry_entry(root) {
            Ok(Self::described(root))
        } else {
            Ok(Self::predicted(root))
        }
    }

    /// The interfaces as a card would list them.
    pub fn interface_list(&self) -> Node {
        let node = |Interface { url, protocol_binding }: &Interface| {
            Node::object([
                ("url", url.as_str().into()),
                ("protocolBinding", protocol_binding.as_str().into()),
            ])
        };
        self.interfaces.iter().map(node).collect::<Vec<_>>().into()
    }

    fn predicted(original: &Node) -> Self {
        let mut card = original.clone();
        lift(&mut card, &mut Notes::default());
        Self {
            display_name: card.text_at("name").unwrap_or_default().into(),
            spec_type: WITH_CARD.into(),
            card_version: Some(card_version(original).into()),
            ..Self::indexing(card.items_at("skills"), card.items_at("supportedInterfaces"))
        }
    }

    fn described(entry: &Node) -> Self {
        let protocols = entry.items_at("protocols");
        let interfaces = protocols.iter().flat_map(|protocol| protocol.items_at("interfaces"));
        let card = entry.get("card").filter(|card| !card.is_default());
        let content =
            card.and_then(|card| card.get("content")).filter(|content| !content.is_default());
        let stated =
            protocols.iter().find_map(|protocol| major_minor(protocol.text_at("protocolVersion")?));
        Self {
            display_name: entry.text_at("displayName").unwrap_or_default().into(),
            spec_type: if card.is_some() { WITH_CARD } else { NO_SPEC }.into(),
            card_version: card.and(content.map(card_version).or(stated)).map(String::from),
            ..Self::indexing(entry.items_at("skills"), interfaces)
        }
    }

    fn indexing<'a>(skills: &[Node], interfaces: impl IntoIterator<Item = &'a Node>) -> Self {
        let tags = skills.iter().flat_map(|skill| skill.items_at("tags")).filter_map(Node::text);
        let mut seen = HashSet::new();
        let interface = |interface: &Node| Interface {
            url: interface.text_at("url").unwrap_or_default().into(),
            protocol_binding: match interface.text_at("protocolBinding").and_then(core_binding) {
                Some(binding) => binding.replace('+', "_"),
                None => "PROTOCOL_BINDING_UNSPECIFIED".into(),
            },
        };
        Self {
            registry: REGISTRY.into(),
            skills_indexed: skills
                .iter()
                .filter_map(|skill| skill.text_at("id"))
                .map(String::from)
                .collect(),
            search_keywords: tags.filter(|tag| seen.insert(*tag)).map(String::from).collect(),
            interfaces: interfaces.into_iter().map(interface).collect(),
            ..Self::default()
        }
    }
}

fn card_version(card: &Node) -> &'static str {
    if recognize::card_version(card) == RuleSet::V0_3 { "0.3" } else { "1.0" }
}
