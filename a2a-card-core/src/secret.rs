//! Finds credentials in text, for the rule and for whatever prints a card's text.

use std::ops::Range;

use crate::json::Node;
use crate::naming::folded;

/// Query keys whose value is a credential, as [`folded`] spells them.
const CREDENTIAL_KEYS: [&str; 7] =
    ["apikey", "accesstoken", "authtoken", "token", "password", "secret", "clientsecret"];

/// The parts of a JSON Web Key that must stay private.
pub const PRIVATE_JWK_KEYS: [&str; 7] = ["d", "p", "q", "dp", "dq", "qi", "k"];

pub struct Secret {
    pub range: Range<usize>,
    /// What it is, for messages.
    pub what: &'static str,
}

/// The secrets in `text`, in no particular order.
#[inline]
pub fn find(text: &str) -> Vec<Secret> {
    let mut secrets = Vec::new();
    if text.contains("://") {
        find_in_urls(text, &mut secrets);
    }
    if text.contains("-----") {
        find_pem_keys(text, &mut secrets);
    }
    secrets
}

#[inline]
pub fn is_private_jwk(node: &Node) -> bool {
    node.has("kty") && (node.has("d") || node.has("k"))
}

/// `text` with each byte of each secret replaced by `*`, so offsets stay valid.
#[inline]
pub fn mask(text: &str, further: &[Range<usize>]) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let found = find(text).into_iter().map(|secret| secret.range);
    for range in found.chain(further.iter().cloned()) {
        let secret = bytes.get_mut(range).unwrap_or_default();
        secret.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b'*');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[inline]
fn find_in_urls(text: &str, secrets: &mut Vec<Secret>) {
    let mut position = 0;
    while let Some(found) = text[position..].find("://") {
        let start = position + found;
        let is_end = |letter: char| letter.is_whitespace() || letter == '"';
        let word = text[start..].split(is_end).next().unwrap_or_default();
        position = start + word.len();
        // A Markdown link, a list without spaces or a query may put several URLs in one word.
        for (offset, mark) in word.match_indices("://") {
            secrets.extend(user_info(text, start + offset + mark.len()..position));
        }
        let mut end = start;
        for (index, pair) in word.split(['?', '&', '#']).enumerate() {
            end += pair.len() + usize::from(index > 0);
            if let Some((key, value)) = pair.split_once('=')
                && CREDENTIAL_KEYS.contains(&folded(key).as_str())
                && !is_placeholder(value)
            {
                let range = end - value.len()..end;
                secrets.push(Secret { range, what: "a credential in a URL's query" });
            }
        }
    }
}

/// `rest` runs from just past a URL's `://` to the end of its word.
#[inline]
fn user_info(text: &str, rest: Range<usize>) -> Option<Secret> {
    let start = rest.start;
    let authority = text[rest].split(['/', '?', '#']).next()?;
    // Markup ends a host, as in `[https://a.example](mailto:me@a.example)`, but not a password.
    let head = authority.split([']', ')', '|', '<', '>', '`', ',']).next()?;
    let is_host = head
        .split_once(':')
        .is_none_or(|(name, port)| name.contains('.') && port.parse::<u16>().is_ok());
    let authority = if is_host { head } else { authority };
    let (user_info, _) = authority.rsplit_once('@')?;
    let is_login_name = text[..start].ends_with("ssh://") && !user_info.contains(':');
    let range = start..start + user_info.len();
    (!is_login_name && !is_placeholder(user_info))
        .then_some(Secret { range, what: "credentials in a URL" })
}

/// Descriptions show callers where their own key goes: `?token=<token>`, `?api_key=YOUR_KEY`.
#[inline]
fn is_placeholder(value: &str) -> bool {
    value.is_empty()
        || value.starts_with(['<', '{', '$', '…'])
        || ["...", "YOUR", "your"].iter().any(|start| value.starts_with(start))
}

#[inline]
fn find_pem_keys(text: &str, secrets: &mut Vec<Secret>) {
    const LABEL_END: &str = "PRIVATE KEY-----";
    let mut position = 0;
    while let Some(found) = text[position..].find(LABEL_END) {
        let start = position + found + LABEL_END.len();
        let rest = &text[start..];
        let (body, length) = match rest.split_once(LABEL_END) {
            Some((body, _)) => (body, body.len() + LABEL_END.len()),
            None => (rest, rest.len()),
        };
        secrets.push(Secret { range: start..start + body.len(), what: "a private key" });
        position = start + length;
    }
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn only_the_secret_is_masked() {
        for (text, masked) in [
            ("see https://me:pw@a.example/x", "see https://*****@a.example/x"),
            ("https://a.example/?v=1&api_key=abc#top", "https://a.example/?v=1&api_key=***#top"),
            (
                "[https://a.example](https://me:pw@a.example)",
                "[https://a.example](https://*****@a.example)",
            ),
            (
                "https://k@a.example,https://me:pw@b.example",
                "https://*@a.example,https://*****@b.example",
            ),
            (
                "https://a.example/?to=ws://me:pw@b&token=abc",
                "https://a.example/?to=ws://*****@b&token=***",
            ),
            ("https://me:p](w@a.example/", "https://*******@a.example/"),
            ("-----BEGIN PRIVATE KEY-----\nab", "-----BEGIN PRIVATE KEY-----\n**"),
        ] {
            assert_eq!(mask(text, &[]), masked);
        }
    }

    #[test]
    fn placeholders_and_addresses_are_no_secrets() {
        for text in [
            "https://a.example/@me?token=<token>",
            "ssh://git@a.example/repo",
            "[https://a.example](ssh://git@a.example/repo)",
            "[a](https://a.example/x)|[b](https://b.example:8443)|me@b.example",
            "[https://a.example](mailto:me@a.example)",
            "https://a.example, or write to me@a.example",
        ] {
            assert_eq!(mask(text, &[]), text);
        }
    }
}
