//! Scopes and requirements, whose keys are the user's own names.

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::rules::v1_0;
use proc_macro2::TokenTree;

use super::entries::Entry;
use super::reader::Reader;
use crate::source::{is_punct, split_at_commas};

impl Reader<'_> {
    /// `("name" = value, …)` as an object.
    pub(super) fn named(
        &mut self,
        entry: &Entry,
        read: fn(&mut Self, &[TokenTree]) -> Option<Node>,
    ) -> Option<Node> {
        let mut members = Vec::new();
        for pair in split_at_commas(entry.enclosed()?) {
            let (name, [equals, value @ ..]) = pair.split_at(1) else { return None };
            let name = self.literal(name).filter(|_| is_punct(equals, '='))?;
            members.push(Member {
                key: name.text()?.into(),
                place: name.place,
                node: read(self, value)?,
            });
        }
        Some(self.node(entry.span, Value::Object(members)))
    }

    pub(super) fn requirement(&mut self, entry: &Entry) -> Option<Node> {
        // A bare `security` is more likely unfinished than a wish for anonymous access.
        entry.rest.as_ref()?.first()?;
        let schemes = self.named(entry, |reader, value| {
            let scopes = reader.literals(value)?;
            Some(wrap(v1_0::REQUIRED_SCOPES.key, scopes))
        })?;
        Some(wrap(v1_0::REQUIRED_SCHEMES.key, schemes))
    }
}

/// `{key: inner}`, or `{}` if `inner` is empty.
fn wrap(key: &str, inner: Node) -> Node {
    let place = inner.place;
    let members = if inner.is_default() { Vec::new() } else { vec![Member::new(key, inner)] };
    Node { place, value: Value::Object(members) }
}
