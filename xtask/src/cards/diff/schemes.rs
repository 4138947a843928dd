//! Compares security schemes.

use std::collections::BTreeSet;

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::schema::{Kind, Shape};
use a2a_card_core::rules::v1_0::{
    BEARER_FORMAT, CAPABILITIES, EXTENDED_CARD, HTTP_AUTH, HTTP_SCHEME, NOTE, OAUTH_FLOWS, OAUTH2,
    PKCE_REQUIRED, REQUIRED_SCHEMES, REQUIREMENTS, SCHEME, SCHEMES, SCOPES, SKILLS,
};

use super::changes::{Changes, Effect};
use super::values::{Pair, at, by_key, is_on, items, members, same};

pub fn compare(changes: &mut Changes, cards: Pair) {
    let owners = cards[0].into_iter().chain(items(at(cards, SKILLS.key)[0]));
    let requirements = owners.flat_map(|owner| owner.items_at(REQUIREMENTS.key));
    let used: BTreeSet<_> = requirements
        .flat_map(|required| required.members_at(REQUIRED_SCHEMES.key))
        .map(|scheme| scheme.key.as_str())
        .collect();
    // Any scheme unlocks the extended card.
    let unlocks = at(at(cards, CAPABILITIES.key), EXTENDED_CARD.key).map(is_on) == [true, true];

    for (name, pair) in by_key(at(cards, SCHEMES.key)) {
        let label = format!("security scheme {}", quoted(name));
        match pair {
            // Whether callers lose a way in shows in the requirements.
            [_, None] => changes.add(Effect::Harmless, format!("{label} removed")),
            [None, _] => changes.add(Effect::Harmless, format!("{label} added")),
            _ => {
                let is_used = used.is_empty() || unlocks || used.contains(name);
                settings(changes, &label, &SCHEME, pair, is_used);
                let [old, new] = pair.map(|scheme| scheme.and_then(credential));
                if (unlocks || used.contains(name)) && old.is_some() && old != new {
                    changes.add(
                        Effect::Weaker,
                        format!("{label} now takes another kind of credential"),
                    );
                }
            }
        }
    }
}

/// What a caller presents: the scheme's kind, with its HTTP scheme or the flow that gives a token.
fn credential(scheme: &Node) -> Option<(&'static str, Vec<String>)> {
    let kind = SCHEME.fields.iter().find(|kind| scheme.has(kind.key))?;
    let word = scheme.get(HTTP_AUTH.key).and_then(|http| http.text_at(HTTP_SCHEME.key));
    let flows = scheme.get(OAUTH2.key).map_or(&[][..], |oauth| oauth.members_at(OAUTH_FLOWS.key));
    let details = word.into_iter().chain(flows.iter().map(|flow| flow.key.as_str()));
    Some((kind.key, details.map(str::to_ascii_lowercase).collect()))
}

fn settings(changes: &mut Changes, scheme: &str, shape: &Shape, objects: Pair, is_used: bool) {
    for (key, pair @ [old, new]) in by_key(objects).into_iter().filter(|(_, pair)| !same(*pair)) {
        let label = format!("{scheme}: {}", quoted(key));
        let are_objects = pair.iter().all(|side| side.is_some_and(Node::is_object));
        let effect = match shape.field(key).map(|field| field.kind) {
            None => {
                changes.stray(&label, pair);
                continue;
            }
            Some(Kind::Object(inner) | Kind::OneOf(inner)) if are_objects => {
                settings(changes, scheme, inner, pair, is_used);
                continue;
            }
            _ if key == SCOPES.key => {
                scopes(changes, scheme, pair, is_used);
                continue;
            }
            _ if !is_used || key == NOTE.key || key == BEARER_FORMAT.key => Effect::Harmless,
            _ if key == PKCE_REQUIRED.key && new.is_none() => Effect::Weaker,
            _ if key == PKCE_REQUIRED.key => Effect::Breaking,
            // RFC 9110 compares these without regard to case.
            _ if key == HTTP_SCHEME.key => Effect::breaking_if(!is_same_word(pair)),
            _ => Effect::breaking_if(old.is_some()),
        };
        changes.value(&label, pair, effect);
    }
}

fn scopes(changes: &mut Changes, scheme: &str, maps: Pair, is_used: bool) {
    let names = maps.map(|scopes| members(scopes).iter().map(|scope| scope.key.as_str()).collect());
    if !changes.sets(&format!("{scheme}: scope"), &names, Effect::breaking_if(is_used)) {
        changes.add(Effect::Harmless, format!("{scheme}: a scope's description changed"));
    }
}

fn is_same_word(pair: Pair) -> bool {
    matches!(pair.map(|side| side?.text()), [Some(old), Some(new)] if old.eq_ignore_ascii_case(new))
}
