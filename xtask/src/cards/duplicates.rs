//! The rule `duplicate-agent`, for cards that are checked or built together.

use std::collections::{BTreeSet, HashMap};

use a2a_card_core::Finding;
use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::DUPLICATE_AGENT;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::v1_0::{
    CAPABILITIES, EXTENDED_CARD, INTERFACE_URL, INTERFACES, NAME, SKILL_ID, SKILLS, TENANT,
};
use a2a_card_core::url::Url;

/// The agents so far.
#[derive(Default)]
pub struct Agents {
    /// By the name in lower case.
    by_name: HashMap<String, Seen>,
    /// The label of the card that has each URL and tenant.
    by_address: HashMap<(String, String), String>,
}

struct Seen {
    label: String,
    is_extended: bool,
    /// If the card says that it has an extended one.
    skill_ids: Option<BTreeSet<String>>,
    /// Its public or extended card has come too.
    is_paired: bool,
}

impl Agents {
    /// Gives a finding if an earlier card, of another agent, has this one's name or one of its URLs.
    /// `is_extended` is true if that is known from outside the card.
    pub fn add(
        &mut self,
        card: &Node,
        label: &str,
        is_extended: bool,
        allow: &[String],
    ) -> Option<Finding> {
        let new =
            Seen { label: label.into(), is_extended, skill_ids: skill_ids(card), is_paired: false };
        let addresses = addresses(card);
        let is_at =
            |label: &String| addresses.iter().all(|it| self.by_address.get(&it.key) == Some(label));
        let mut finding = None;
        if let Some(node) = card.get(NAME.key)
            && let Some(name) = node.text()
        {
            let key = name.trim().to_lowercase();
            match self.by_name.get_mut(&key) {
                Some(old) if !old.is_paired && is_at(&old.label) && old.is_other_half_of(&new) => {
                    old.is_paired = true;
                    return None;
                }
                Some(old) => {
                    let message =
                        format!("the name {} is also that of {}", quoted(name), old.label);
                    let help =
                        "give each agent a name of its own, by which callers tell them apart";
                    finding = Some(
                        Finding::new(&DUPLICATE_AGENT, &message, help).at("/name", node.place),
                    );
                }
                None => drop(self.by_name.insert(key, new)),
            }
        }
        for Address { pointer, node, key } in &addresses {
            if let (None, Some(other)) = (&finding, self.by_address.get(key)) {
                let message = format!("this URL is also that of {other}");
                let help =
                    "give each agent its own URL or `tenant`, or its messages reach the other";
                finding =
                    Some(Finding::new(&DUPLICATE_AGENT, &message, help).at(pointer, node.place));
            }
        }
        for address in addresses {
            self.by_address.entry(address.key).or_insert_with(|| label.into());
        }
        finding.filter(|_| !DUPLICATE_AGENT.is_allowed_by(allow))
    }
}

impl Seen {
    /// Whether the two are a card and its extended card, by their files or else by their skills.
    fn is_other_half_of(&self, other: &Self) -> bool {
        let skills = self.skill_ids.as_ref().zip(other.skill_ids.as_ref());
        self.is_extended != other.is_extended
            || skills.is_some_and(|(one, other)| {
                one != other && (one.is_subset(other) || other.is_subset(one))
            })
    }
}

fn skill_ids(card: &Node) -> Option<BTreeSet<String>> {
    card.get(CAPABILITIES.key)?.get(EXTENDED_CARD.key).filter(|flag| !flag.is_default())?;
    let ids = card.items_at(SKILLS.key).iter().filter_map(|skill| skill.text_at(SKILL_ID.key));
    Some(ids.map(String::from).collect())
}

struct Address<'a> {
    pointer: String,
    node: &'a Node,
    /// The URL in one spelling, and the tenant.
    key: (String, String),
}

/// Of a card of any version.
fn addresses(card: &Node) -> Vec<Address<'_>> {
    let mut owners = vec![(String::new(), card)];
    for list in [INTERFACES.key, "additionalInterfaces"] {
        let listed = card.items_at(list).iter().enumerate();
        owners.extend(listed.map(|(index, interface)| (format!("/{list}/{index}"), interface)));
    }
    let mut addresses = Vec::new();
    for (pointer, owner) in owners {
        let Some(node) = owner.get(INTERFACE_URL.key) else { continue };
        let Some(url) = node.text().filter(|url| !url.is_empty()) else { continue };
        let key = (one_spelling(url), owner.text_at(TENANT.key).unwrap_or_default().to_owned());
        addresses.push(Address { pointer: format!("{pointer}/url"), node, key });
    }
    addresses
}

fn one_spelling(address: &str) -> String {
    let Ok(url) = Url::parse(address) else { return address.to_owned() };
    let origin = format!("{}://{}:{}", url.scheme, url.host, url.effective_port()).to_lowercase();
    format!("{origin}{}{}", url.path.trim_end_matches('/'), &url.rest[url.path.len()..])
}
