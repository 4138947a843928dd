//! Cards with the fields of both versions, as the official SDKs serve them.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::catalog::LEGACY_FIELD;
use a2a_card_core::rules::schema::{Field, Role, Shape};
use a2a_card_core::rules::v1_0::{
    AUTHORIZATION_CODE, CAPABILITIES, CARD, DEVICE_CODE, EXTENDED_CARD, INTERFACES, OAUTH_FLOWS,
    OAUTH2, OLDER_EXTENDED_KEYS, PKCE_REQUIRED, REQUIREMENTS, SCHEME,
};
use a2a_card_core::rules::{self, Options, RuleSet};

use super::convert::{lift, visit};
use super::diff;

/// The halves are compared as several copies of the card, so a larger one counts as disagreeing.
const MOST_BYTES: u32 = 512 << 10;

/// Whether the 1.0 half is whole, and the 0.3 half, converted, would add or change nothing.
pub fn halves_agree(card: &Node) -> bool {
    if card.place.end - card.place.start > MOST_BYTES {
        return false;
    }
    let mut modern = card.clone();
    visit(&mut modern, &CARD, &mut |object, shape, _| keep_1_0(object, shape));
    let counting = Options { most_findings: Some(0), ..Options::only(&LEGACY_FIELD) };
    if rules::judge(&modern, RuleSet::V1_0, &counting).errors > 0
        || modern.items_at(INTERFACES.key).is_empty()
    {
        return false;
    }
    let mut older = card.clone();
    visit(&mut older, &CARD, &mut |object, shape, _| prefer_0_3(object, shape));
    // A scheme of before 0.2 that cannot be rebuilt stays behind.
    lift(&mut older, &mut Notes::default());
    !older.has("authentication") && diff::cards(&older, &modern).is_empty()
}

fn keep_1_0(object: &mut Node, shape: &Shape) {
    let is_wrapped = shape.role == Role::Scheme && is_wrapped(object);
    let Value::Object(members) = &mut object.value else { return };
    let is_older = |key: &str| {
        is_wrapped
            || shape.strays.iter().any(|stray| stray.key == key && stray.rule.id == LEGACY_FIELD.id)
    };
    members.retain(|member| shape.field(&member.key).is_some() || !is_older(&member.key));
}

/// Where both versions have their say, leaves that of 0.3. Interfaces stay, as `lift` adds to them.
fn prefer_0_3(object: &mut Node, shape: &Shape) {
    if shape.role == Role::Scheme && object.has("type") {
        prefer_flat(object);
    }
    if shape.field(REQUIREMENTS.key).is_some()
        && object.get("security").is_some_and(|list| !matches!(list.value, Value::Null))
    {
        object.take(REQUIREMENTS.key);
    }
    for stray in shape.strays.iter().filter(|stray| stray.replaces != Some(INTERFACES.key)) {
        if let Some(newer) = stray.replaces.filter(|_| object.has(stray.key)) {
            object.take(newer);
        }
    }
    if OLDER_EXTENDED_KEYS.iter().any(|key| object.has(key)) {
        object.take(EXTENDED_CARD.key);
        object.get_mut(CAPABILITIES.key).map(|set| set.take(EXTENDED_CARD.key));
    }
}

/// The flat form, with what only the wrapped one can say.
fn prefer_flat(scheme: &mut Node) {
    let flow = |scheme: &Node, flow: &Field| {
        scheme.get(OAUTH2.key)?.get(OAUTH_FLOWS.key)?.get(flow.key).cloned()
    };
    if flow(scheme, &DEVICE_CODE).is_some() && scheme.members_at(OAUTH_FLOWS.key).is_empty() {
        return;
    }
    let pkce = flow(scheme, &AUTHORIZATION_CODE).and_then(|mut flow| flow.take(PKCE_REQUIRED.key));
    let flat =
        scheme.get_mut(OAUTH_FLOWS.key).and_then(|flows| flows.get_mut(AUTHORIZATION_CODE.key));
    if let (Some(flat), Some(pkce)) = (flat, pkce) {
        flat.set(PKCE_REQUIRED.key, pkce.node);
    }
    SCHEME.fields.iter().for_each(|wrapper| drop(scheme.take(wrapper.key)));
}

fn is_wrapped(scheme: &Node) -> bool {
    SCHEME.fields.iter().any(|wrapper| scheme.has(wrapper.key))
}
