//! What a card of any version promises, in a form far smaller than its tree.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::values::major_minor;

pub struct Claims {
    pub(super) interfaces: Vec<Listed>,
    pub(super) security: Security,
    /// Some way in needs a client certificate, which the probe never has.
    pub(super) has_mutual_tls: bool,
    pub(super) streaming: bool,
    pub(super) push: bool,
    pub(super) extended_card: bool,
    /// The URIs of those that a caller must know, as a header lists them.
    pub(super) required_extensions: String,
    pub(super) skills: Vec<Skill>,
    default_modes: Vec<String>,
    public_facts: HashSet<u64>,
}

pub(super) struct Listed {
    pub url: String,
    pub binding: String,
    pub version: String,
    pub tenant: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Security {
    Open,
    /// The card requires nothing, but each of its skills does.
    OnEverySkill,
    Required,
}

pub(super) struct Skill {
    pub id: String,
    pub examples: Vec<String>,
    /// Empty if it takes the card's.
    modes: Vec<String>,
    pub is_guarded: bool,
}

impl Claims {
    /// `card` is in 1.0 form.
    pub fn of(card: &Node) -> Self {
        let skills = card.items_at("skills");
        let security = if is_guarded(card) {
            Security::Required
        } else if !skills.is_empty() && skills.iter().all(is_guarded) {
            Security::OnEverySkill
        } else {
            Security::Open
        };
        let has = |key| card.get("capabilities").is_some_and(|set| is_true(set, key));
        let required = extensions(card).iter().filter(|extension| is_true(extension, "required"));
        let uris = required.filter_map(|extension| extension.text_at("uri"));
        let uris = uris.filter(|uri| uri.bytes().all(|byte| byte.is_ascii_graphic()));
        let mut schemes = card.members_at("securitySchemes").iter();
        Self {
            interfaces: card.items_at("supportedInterfaces").iter().map(Listed::of).collect(),
            security,
            has_mutual_tls: schemes.any(|scheme| is_mutual_tls(&scheme.node)),
            streaming: has("streaming"),
            push: has("pushNotifications"),
            extended_card: has("extendedAgentCard"),
            required_extensions: Vec::from_iter(uris).join(","),
            skills: skills.iter().map(Skill::of).collect(),
            default_modes: texts(card, "defaultInputModes"),
            public_facts: facts(card),
        }
    }

    pub(super) fn modes_of<'a>(&'a self, skill: &'a Skill) -> &'a [String] {
        if skill.modes.is_empty() { &self.default_modes } else { &skill.modes }
    }

    /// Whether `card` tells anything that the public one does not.
    pub(super) fn is_extended_by(&self, card: &Node) -> bool {
        !facts(card).is_subset(&self.public_facts)
    }
}

impl Listed {
    fn of(interface: &Node) -> Self {
        let text = |key| interface.text_at(key).unwrap_or_default();
        Self {
            url: text("url").into(),
            binding: text("protocolBinding").into(),
            version: major_minor(text("protocolVersion")).unwrap_or("1.0").into(),
            tenant: text("tenant").into(),
        }
    }

    pub fn is_before_1_0(&self) -> bool {
        self.version.starts_with("0.")
    }
}

impl Skill {
    fn of(skill: &Node) -> Self {
        Self {
            id: skill.text_at("id").unwrap_or_default().into(),
            examples: texts(skill, "examples"),
            modes: texts(skill, "inputModes"),
            is_guarded: is_guarded(skill),
        }
    }
}

/// One empty alternative lets anyone in.
fn is_guarded(owner: &Node) -> bool {
    let ways = owner.items_at("securityRequirements");
    !ways.is_empty() && ways.iter().all(|way| !way.members_at("schemes").is_empty())
}

fn is_mutual_tls(scheme: &Node) -> bool {
    const KIND: &str = "mtlsSecurityScheme";
    // The second is the JS SDK's own form.
    scheme.has(KIND) || scheme.get("scheme").and_then(|union| union.text_at("$case")) == Some(KIND)
}

fn is_true(object: &Node, key: &str) -> bool {
    object.get(key).is_some_and(|flag| matches!(flag.value, Value::Bool(true)))
}

fn extensions(card: &Node) -> &[Node] {
    card.get("capabilities").map_or(&[], |set| set.items_at("extensions"))
}

fn texts(object: &Node, key: &str) -> Vec<String> {
    let texts = object.items_at(key).iter().filter_map(Node::text);
    texts.filter(|text| !text.trim().is_empty()).map(String::from).collect()
}

/// Only of what both versions spell alike, and no gateway rewrites.
fn facts(card: &Node) -> HashSet<u64> {
    let mut facts = HashSet::new();
    let mut add = |owner: u64, object: &Node, keys: &[&str]| {
        for (key, node) in keys.iter().filter_map(|key| Some((key, object.get(key)?))) {
            let is_on = matches!(node.value, Value::Bool(true)).then_some("true");
            let texts = node.items().iter().chain([node]).filter_map(Node::text).chain(is_on);
            facts
                .extend(texts.filter(|text| !text.is_empty()).map(|text| hash((owner, key, text))));
        }
    };
    add(0, card, &["name", "description", "documentationUrl"]);
    card.get("capabilities").inspect(|set| add(0, set, &["streaming", "pushNotifications"]));
    extensions(card).iter().for_each(|extension| add(0, extension, &["uri"]));
    for skill in card.items_at("skills") {
        add(hash(skill.text_at("id")), skill, &["id", "name", "description", "tags", "examples"]);
    }
    facts
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
