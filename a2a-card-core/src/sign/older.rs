//! The fields of other versions of A2A. No signature covers them, yet their clients act on them,
//! so each may only repeat what is signed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::json::{Member, Node, Value};
use crate::rules::catalog::LEGACY_FIELD;
use crate::rules::schema::{Kind, Role, Shape};
use crate::rules::v1_0::{
    BINDING, CAPABILITIES, DEVICE_CODE, EXTENDED_CARD, INTERFACE_URL, INTERFACES, KEY_LOCATION,
    OLDER_EXTENDED_KEYS, PKCE_REQUIRED, PROTOCOL_VERSION, REQUIRED_SCHEMES, REQUIRED_SCOPES,
    REQUIREMENTS, SCHEME_WRAPPERS, SCOPES,
};
use crate::rules::values::major_minor;

/// The keys that other versions have in an object of this shape.
pub fn keys(shape: &Shape) -> Vec<&'static str> {
    let strays = shape.strays.iter().filter(|stray| stray.rule.id == LEGACY_FIELD.id);
    let mut keys = Vec::from_iter(strays.map(|stray| stray.key));
    if shape.role == Role::Scheme {
        // 0.3 has a scheme's fields beside the wrapper, and the JS SDK reads a `scheme` there.
        keys.extend(["type", "in"]);
        for wrapper in shape.fields {
            if let Kind::Object(wrapped) = wrapper.kind {
                keys.extend(wrapped.fields.iter().map(|field| field.key));
            }
        }
    }
    keys
}

/// Whether the member `key` of `unsigned` says nothing that `signed` does not. The two are the
/// parts of one object of this shape, and `key` is among its [`keys`].
pub fn is_repeat(key: &str, unsigned: &Node, signed: &Node, shape: &Shape) -> bool {
    let Some(value) = unsigned.get(key).filter(|it| !matches!(it.value, Value::Null)) else {
        return true;
    };
    let equals = |field: &str| signed.get(field).is_some_and(|signed| is_same(value, signed));
    match key {
        _ if shape.role == Role::Scheme => repeats_scheme(key, unsigned, signed),
        "url" | "preferredTransport" | "protocolVersion" | "additionalInterfaces" => {
            repeats_interfaces(unsigned, signed)
        }
        "protocolVersions" => repeats_versions(value, signed),
        "security" => repeats_requirements(value, signed),
        "transport" => equals(BINDING.key),
        "in" => equals(KEY_LOCATION.key),
        _ if OLDER_EXTENDED_KEYS.contains(&key) => {
            let flag = signed.get(CAPABILITIES.key).unwrap_or(signed).get(EXTENDED_CARD.key);
            flag.map_or(value.is_default(), |flag| is_same(value, flag))
        }
        // 1.0 has nothing that it could repeat.
        _ => value.is_default(),
    }
}

/// Equal, but for what 0.3 cannot say, and for the empty `scopes` that it requires.
fn is_same(value: &Node, signed: &Node) -> bool {
    if !(value.is_object() && signed.is_object()) {
        return value.to_compact() == signed.to_compact();
    }
    let mut rest = BTreeMap::from_iter(signed.members().iter().map(|it| (&*it.key, &it.node)));
    let is_repeat = |member: &Member| match rest.remove(&*member.key) {
        Some(signed) => is_same(&member.node, signed),
        None => member.key == SCOPES.key && member.node.is_default(),
    };
    value.members().iter().all(is_repeat)
        && rest.keys().all(|key| [PKCE_REQUIRED.key, DEVICE_CODE.key].contains(key))
}

fn repeats_scheme(key: &str, unsigned: &Node, scheme: &Node) -> bool {
    let wrapped = SCHEME_WRAPPERS.iter().find_map(|(kind, key)| Some((*kind, scheme.get(key)?)));
    let (Some((kind, wrapped)), Some(value)) = (wrapped, unsigned.get(key)) else { return false };
    if key == "type" {
        // Given a `type`, Python's client reads the flat fields in place of the wrapped ones.
        let is_given = |it: &Member| {
            let flat = unsigned.get(if it.key == KEY_LOCATION.key { "in" } else { &it.key });
            flat.is_some_and(|flat| !matches!(flat.value, Value::Null))
        };
        return value.text() == Some(kind) && wrapped.members().iter().all(is_given);
    }
    match wrapped.get(if key == "in" { KEY_LOCATION.key } else { key }) {
        Some(signed) => is_same(value, signed),
        None => value.is_default(),
    }
}

/// An address, a binding and a version, of which `None` stands for any.
type Endpoint<'a> = [Option<&'a str>; 3];

/// The four keys describe endpoints together, and each of those must be a signed interface.
fn repeats_interfaces(unsigned: &Node, card: &Node) -> bool {
    let mut signed = HashSet::<Endpoint>::new();
    for interface in card.items_at(INTERFACES.key) {
        // The SDKs' form does not cover an empty text.
        let text = |key| interface.text_at(key).filter(|text| !text.is_empty());
        let version = text(PROTOCOL_VERSION.key).and_then(major_minor);
        for url in [None, text(INTERFACE_URL.key)] {
            for binding in [None, text(BINDING.key)] {
                signed.extend([[url, binding, None], [url, binding, version]]);
            }
        }
    }
    let version = stated(unsigned, "protocolVersion").map(|it| major_minor(it).unwrap_or(it));
    let is_signed = |owner, binding_key| {
        signed.contains(&[stated(owner, "url"), stated(owner, binding_key), version])
    };
    let is_signed_entry = |entry| {
        let is_read = |key: &str| ["url", "transport"].contains(&key);
        is_signed(entry, "transport")
            && entry.is_object()
            && entry.members().iter().all(|member| is_read(&member.key))
    };
    is_signed(unsigned, "preferredTransport")
        && unsigned.get("additionalInterfaces").is_none_or(|list| {
            matches!(list.value, Value::Null) || is_list_of(list, is_signed_entry)
        })
}

/// A value that is no text is given as the empty one, which equals nothing signed.
fn stated<'a>(owner: &'a Node, key: &str) -> Option<&'a str> {
    let value = owner.get(key).filter(|value| !matches!(value.value, Value::Null))?;
    Some(value.text().unwrap_or_default())
}

fn repeats_versions(versions: &Node, card: &Node) -> bool {
    let interfaces = card.items_at(INTERFACES.key).iter();
    let signed: HashSet<_> =
        interfaces.filter_map(|it| major_minor(it.text_at(PROTOCOL_VERSION.key)?)).collect();
    is_list_of(versions, |it| it.text().and_then(major_minor).is_some_and(|it| signed.contains(it)))
}

/// With only some of the alternatives, whoever added the list would choose the caller's scheme.
fn repeats_requirements(security: &Node, owner: &Node) -> bool {
    fn alternatives(list: &[Node]) -> Option<BTreeSet<Alternative<'_>>> {
        // An empty list asks for nothing, as `{}` does.
        if list.is_empty() {
            Some([Alternative::new()].into())
        } else {
            list.iter().map(alternative).collect()
        }
    }
    let unsigned = alternatives(security.items()).filter(|_| is_list_of(security, |_| true));
    unsigned.is_some() && unsigned == alternatives(owner.items_at(REQUIREMENTS.key))
}

/// The schemes that a caller must prove together, each with its scopes.
type Alternative<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// From a requirement in the form of 0.3 or of 1.0. `None` for any other value.
fn alternative(requirement: &Node) -> Option<Alternative<'_>> {
    let schemes = match requirement.members() {
        [only] if only.key == REQUIRED_SCHEMES.key && only.node.is_object() => &only.node,
        _ => Some(requirement).filter(|requirement| requirement.is_object())?,
    };
    let mut alternative = Alternative::new();
    for scheme in schemes.members() {
        let list = match scheme.node.members() {
            [only] if only.key == REQUIRED_SCOPES.key => &only.node,
            _ => &scheme.node,
        };
        if !list.is_default() && !is_list_of(list, |scope| scope.text().is_some()) {
            return None;
        }
        alternative.insert(&scheme.key, list.items().iter().filter_map(Node::text).collect());
    }
    Some(alternative)
}

fn is_list_of<'a>(list: &'a Node, holds: impl Fn(&'a Node) -> bool) -> bool {
    matches!(&list.value, Value::List(items) if items.iter().all(holds))
}
