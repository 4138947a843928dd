//! Finds a requirement that asks for nothing, which anyone can add under the SDKs' form.

use std::collections::HashSet;

use crate::json::Node;
use crate::rules::v1_0::{
    REQUIRED_SCHEMES, REQUIRED_SCOPES, REQUIREMENTS, SCHEME, SCHEMES, SKILLS,
};

/// The pointer of the first requirement that the SDKs' form strips and that names no scheme of
/// the card. One that names a scheme without scopes is stripped too, but is the usual bearer case.
pub fn open_requirement(card: &Node) -> Option<String> {
    let declared: HashSet<&str> = (card.members_at(SCHEMES.key).iter())
        .filter(|scheme| {
            SCHEME.fields.iter().any(|kind| scheme.node.get(kind.key).is_some_and(Node::is_object))
        })
        .map(|scheme| scheme.key.as_str())
        .collect();
    let is_open = |requirement: &Node| {
        !requirement.members_at(REQUIRED_SCHEMES.key).iter().any(|scheme| {
            let mut scopes =
                scheme.node.items_at(REQUIRED_SCOPES.key).iter().filter_map(Node::text);
            (declared.contains(scheme.key.as_str()) && scheme.node.is_object())
                || scopes.any(|scope| !scope.is_empty())
        })
    };
    let within = |owner: &Node| {
        let index = owner.items_at(REQUIREMENTS.key).iter().position(is_open)?;
        Some(format!("/{}/{index}", REQUIREMENTS.key))
    };
    within(card).or_else(|| {
        let mut skills = card.items_at(SKILLS.key).iter().enumerate();
        skills.find_map(|(index, skill)| Some(format!("/{}/{index}{}", SKILLS.key, within(skill)?)))
    })
}
