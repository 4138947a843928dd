//! The attribute entries that say what a 1.0 card says.

use a2a_card_core::json::{Member, Node, Value, child_pointer};
use a2a_card_core::naming::{kebab_case, sentence, snake_case};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::DEFAULT_MAX_BYTES;

use super::syntax::{Entry, json_literal, literal};

/// All but `description`.
pub fn manifest(card: &Node, notes: &mut Notes) -> Vec<Entry> {
    let mut entries = texts(card, &["name", "version"]);
    entries.extend(card.get("provider").map(|provider| Entry::group("provider", plain(provider))));
    entries.extend(texts(card, &["documentationUrl", "iconUrl"]));
    for interface in card.items_at("supportedInterfaces") {
        let mut interface = interface.clone();
        for (key, default) in [("protocolBinding", "JSONRPC"), ("protocolVersion", "1.0")] {
            if interface.text_at(key) == Some(default) {
                interface.take(key);
            }
        }
        entries.push(Entry::group("interface", plain(&interface)));
    }
    if let Some(capabilities) = card.get("capabilities") {
        let flags = plain(capabilities);
        entries.extend((!flags.is_empty()).then(|| Entry::group("capabilities", flags)));
        for extension in capabilities.items_at("extensions") {
            let params =
                extension.get("params").map(|params| Entry::value("params", json_literal(params)));
            entries.push(Entry::group(
                "extension",
                plain(extension).into_iter().chain(params).collect(),
            ));
        }
    }
    entries
        .extend(card.members_at("securitySchemes").iter().filter_map(|named| scheme(named, notes)));
    entries.extend(requirements(card));
    // Always written: a list also keeps rustfmt from laying the attribute out anew.
    entries.extend(["defaultInputModes", "defaultOutputModes"].map(|key| list(card, key)));
    entries.extend(max_bytes(card));
    if !card.items_at("signatures").is_empty() {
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
    let id = skill.text_at("id").unwrap_or(&implied_id);
    let name = skill.text_at("name").filter(|name| *name != sentence(id) || name.trim().is_empty());
    let mut entries = Vec::from_iter((id != implied_id).then(|| Entry::text("id", id)));
    entries.extend(name.map(|name| Entry::text("name", name)));
    entries.push(list(skill, "tags"));
    let optional = ["examples", "inputModes", "outputModes"].into_iter();
    entries
        .extend(optional.filter(|key| !skill.items_at(key).is_empty()).map(|key| list(skill, key)));
    entries.extend(requirements(skill));
    entries
}

/// The macro writes all three capabilities, which can take a card that just fits over the limit.
fn max_bytes(card: &Node) -> Option<Entry> {
    const ADDED_BY_MACRO: usize = 100;
    let bytes = card.to_compact().len()
        + ADDED_BY_MACRO
        + r#","scopes":{}"#.len() * card.members_at("securitySchemes").len();
    (bytes > DEFAULT_MAX_BYTES)
        .then(|| Entry::value("max_bytes", format!("{}_000", bytes.div_ceil(1000))))
}

fn scheme(Member { key: name, node: scheme, .. }: &Member, notes: &mut Notes) -> Option<Entry> {
    let pointer = child_pointer("/securitySchemes", name);
    let Some(Member { key: wrapper, node: inner, .. }) = scheme.members().first() else {
        notes.dropped(&pointer, "it is of no known kind");
        return None;
    };
    let mut inner = inner.clone();
    let mut entries = vec![Entry::text("name", name)];
    entries.extend(texts(&inner, &["description"]));
    inner.take("description");

    let mut keys = plain(&inner);
    for Member { key: kind, node: flow, .. } in inner.members_at("flows") {
        if ["implicit", "password"].contains(&kind.as_str()) {
            notes.dropped(
                &pointer,
                &format!("attributes cannot say the deprecated `{kind}` flow; choose another"),
            );
            return None;
        }
        let scope = |scope: &Member| {
            Entry::value(&literal(&scope.key), literal(scope.node.text().unwrap_or_default()))
        };
        let scopes: Vec<_> = flow.members_at("scopes").iter().map(scope).collect();
        let scopes = (!scopes.is_empty()).then(|| Entry::group("scopes", scopes));
        keys.push(Entry::group(&snake_case(kind), plain(flow).into_iter().chain(scopes).collect()));
    }
    entries.push(match wrapper.as_str() {
        "mtlsSecurityScheme" => Entry::flag("mtls"),
        "httpAuthSecurityScheme" => Entry::group("http", keys),
        other => Entry::group(&snake_case(other.trim_end_matches("SecurityScheme")), keys),
    });
    Some(Entry::group("security_scheme", entries))
}

fn requirements(owner: &Node) -> Vec<Entry> {
    let scheme = |scheme: &Member| Entry::list(&literal(&scheme.key), scheme.node.items_at("list"));
    let requirement = |required: &Node| {
        Entry::group("security", required.members_at("schemes").iter().map(scheme).collect())
    };
    owner.items_at("securityRequirements").iter().map(requirement).collect()
}

/// The members of `object` that are text or a flag that is on.
fn plain(object: &Node) -> Vec<Entry> {
    let entry = |Member { key, node, .. }: &Member| {
        let key = match key.as_str() {
            "openIdConnectUrl" => "url".into(),
            "oauth2MetadataUrl" => "metadata_url".into(),
            other => snake_case(other),
        };
        match &node.value {
            Value::Text(text) if !text.is_empty() => Some(Entry::text(&key, text)),
            Value::Bool(true) => Some(Entry::flag(&key)),
            _ => None,
        }
    };
    object.members().iter().filter_map(entry).collect()
}

fn texts(object: &Node, keys: &[&str]) -> Vec<Entry> {
    keys.iter()
        .filter_map(|key| Some(Entry::text(&snake_case(key), object.text_at(key)?)))
        .collect()
}

fn list(object: &Node, key: &str) -> Entry {
    Entry::list(&snake_case(key), object.items_at(key))
}
