//! The attribute entries that say what a 1.0 card says.

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::{kebab_case, sentence};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::DEFAULT_MAX_BYTES;
use a2a_card_core::rules::schema::{Field, Kind};
use a2a_card_core::rules::v1_0::*;

use super::syntax::{Entry, json_literal, literal};

/// All but `description`.
pub fn manifest(card: &Node, notes: &mut Notes) -> Vec<Entry> {
    let mut entries = texts(card, &[NAME, VERSION]);
    entries.extend(
        card.get(PROVIDER.key).map(|provider| group(&PROVIDER, plain(provider, &PROVIDER))),
    );
    entries.extend(texts(card, &[DOCUMENTATION_URL, ICON_URL]));
    for interface in card.items_at(INTERFACES.key) {
        let mut interface = interface.clone();
        for (field, default) in [(BINDING, "JSONRPC"), (PROTOCOL_VERSION, "1.0")] {
            if interface.text_at(field.key) == Some(default) {
                interface.take(field.key);
            }
        }
        entries.push(group(&INTERFACES, plain(&interface, &INTERFACES)));
    }
    if let Some(capabilities) = card.get(CAPABILITIES.key) {
        let flags = plain(capabilities, &CAPABILITIES);
        entries.extend((!flags.is_empty()).then(|| group(&CAPABILITIES, flags)));
        for extension in capabilities.items_at(EXTENSIONS.key) {
            let mut keys = plain(extension, &EXTENSIONS);
            let params = extension.get(PARAMS.key).map(json_literal);
            keys.extend(params.map(|params| Entry::value(&PARAMS.attribute_key(), params)));
            entries.push(group(&EXTENSIONS, keys));
        }
    }
    entries.extend(card.members_at(SCHEMES.key).iter().filter_map(|named| scheme(named, notes)));
    entries.extend(requirements(card));
    // Always written: a list also keeps rustfmt from laying the attribute out anew.
    entries.extend([DEFAULT_INPUT_MODES, DEFAULT_OUTPUT_MODES].map(|field| list(card, &field)));
    entries.extend(max_bytes(card));
    if !card.items_at(SIGNATURES.key).is_empty() {
        notes.dropped(
            "/signatures",
            "attributes cannot hold them; run `card sign` on the built card",
        );
    }
    entries
}

/// All but `description`, and but what the handler's name implies.
pub fn skill(skill: &Node, handler: &str) -> Vec<Entry> {
    let implied_id = kebab_case(handler);
    let id = skill.text_at(SKILL_ID.key).unwrap_or(&implied_id);
    let name = skill
        .text_at(SKILL_NAME.key)
        .filter(|name| *name != sentence(id) || name.trim().is_empty());
    let mut entries = Vec::from_iter((id != implied_id).then(|| text(&SKILL_ID, id)));
    entries.extend(name.map(|name| text(&SKILL_NAME, name)));
    entries.push(list(skill, &TAGS));
    let optional = [EXAMPLES, INPUT_MODES, OUTPUT_MODES].into_iter();
    entries.extend(
        optional
            .filter(|field| !skill.items_at(field.key).is_empty())
            .map(|field| list(skill, &field)),
    );
    entries.extend(requirements(skill));
    entries
}

/// The macro writes all three capabilities, which can take a card that just fits over the limit.
fn max_bytes(card: &Node) -> Option<Entry> {
    const ADDED_BY_MACRO: usize = 100;
    let bytes = card.to_compact().len()
        + ADDED_BY_MACRO
        + r#","scopes":{}"#.len() * card.members_at(SCHEMES.key).len();
    (bytes > DEFAULT_MAX_BYTES)
        .then(|| Entry::value("max_bytes", format!("{}_000", bytes.div_ceil(1000))))
}

fn scheme(Member { key: name, node: scheme, .. }: &Member, notes: &mut Notes) -> Option<Entry> {
    let Some((kind, inner)) =
        SCHEME.fields.iter().find_map(|kind| Some((kind, scheme.get(kind.key)?)))
    else {
        notes.dropped(&child_pointer("/securitySchemes", name), "it is of no known kind");
        return None;
    };
    let mut entries = vec![Entry::text("name", name)];
    entries.extend(texts(inner, &[NOTE]));
    let mut keys = plain(inner, kind);
    keys.retain(|entry| entry.key() != NOTE.key);
    // A deprecated flow is written too, so that the compiler points at it.
    for field in FLOWS.fields {
        let Some(flow) = inner.get(OAUTH_FLOWS.key).and_then(|flows| flows.get(field.key)) else {
            continue;
        };
        let scope = |scope: &Member| {
            Entry::value(&literal(&scope.key), literal(scope.node.text().unwrap_or_default()))
        };
        let scopes: Vec<_> = flow.members_at(SCOPES.key).iter().map(scope).collect();
        let scopes = (!scopes.is_empty()).then(|| group(&SCOPES, scopes));
        keys.push(group(field, plain(flow, field).into_iter().chain(scopes).collect()));
    }
    let is_bare = kind.key == MUTUAL_TLS.key;
    entries.push(if is_bare { Entry::flag(&kind.attribute_key()) } else { group(kind, keys) });
    Some(group(&SCHEMES, entries))
}

fn requirements(owner: &Node) -> Vec<Entry> {
    let scheme = |scheme: &Member| {
        Entry::list(&literal(&scheme.key), scheme.node.items_at(REQUIRED_SCOPES.key))
    };
    let requirement = |required: &Node| {
        group(&REQUIREMENTS, required.members_at(REQUIRED_SCHEMES.key).iter().map(scheme).collect())
    };
    owner.items_at(REQUIREMENTS.key).iter().map(requirement).collect()
}

/// The members of an object of the field `of` that are text or a flag that is on.
fn plain(object: &Node, of: &Field) -> Vec<Entry> {
    let (Kind::Object(shape) | Kind::List(&Kind::Object(shape))) = of.kind else {
        return Vec::new();
    };
    let entry = |field: &Field| match &object.get(field.key)?.value {
        Value::Text(value) if !value.is_empty() => Some(text(field, value)),
        Value::Bool(true) => Some(Entry::flag(&field.attribute_key())),
        _ => None,
    };
    shape.fields.iter().filter_map(entry).collect()
}

fn texts(object: &Node, fields: &[Field]) -> Vec<Entry> {
    fields.iter().filter_map(|field| Some(text(field, object.text_at(field.key)?))).collect()
}

fn text(field: &Field, value: &str) -> Entry {
    Entry::text(&field.attribute_key(), value)
}

fn list(object: &Node, field: &Field) -> Entry {
    Entry::list(&field.attribute_key(), object.items_at(field.key))
}

fn group(field: &Field, entries: Vec<Entry>) -> Entry {
    Entry::group(&field.attribute_key(), entries)
}
