//! Tells a key's file from the files that commands write.

use a2a_card_core::json::{Node, Value};

use crate::io::document::Document;

/// What to call the file, if it holds keys.
pub fn kind(file: &Document) -> Option<&'static str> {
    match &file.root {
        // A card may quote a key, or have a stray field of any name.
        Ok(root) if root.has("skills") => None,
        Ok(root) => of_json(root),
        Err(_) if file.text.contains("\"skills\"") => None,
        Err(_) if file.text.trim_start().starts_with('{') && file.text.contains("\"kty\"") => {
            Some("a key file")
        }
        Err(_) => of_pem(&file.text),
    }
}

fn of_json(root: &Node) -> Option<&'static str> {
    let is_key = |node: &Node| node.has("kty");
    let has_key_list = root.get("keys").is_some_and(|keys| matches!(keys.value, Value::List(_)));
    if a2a_card_core::secret::is_private_jwk(root) {
        Some("a private key")
    } else if is_key(root) {
        Some("a public key")
    } else if has_key_list || root.items().iter().any(is_key) {
        Some("a key set")
    } else {
        root.members().iter().find_map(|member| of_pem(member.node.text()?))
    }
}

fn of_pem(text: &str) -> Option<&'static str> {
    let labels = || text.lines().filter_map(|line| line.trim_start().strip_prefix("-----BEGIN "));
    let has = |word: &str| labels().any(|label| label.contains(word));
    if text.contains("PRIVATE KEY-----") {
        Some("a private key")
    } else {
        (has("KEY") || has("CERTIFICATE")).then_some("a key file")
    }
}
