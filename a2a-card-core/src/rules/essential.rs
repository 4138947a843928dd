//! The checks that also run in const evaluation, on values that a macro cannot see.

use super::catalog::{
    INSECURE_URL, INVALID_SKILL_ID, INVALID_URL, MISSING_FIELD, MISSING_TAGS, Rule,
};

/// A finding without its place. `problem` completes a sentence that starts with the key.
pub struct Fault {
    pub rule: &'static Rule,
    pub problem: &'static str,
    pub help: &'static str,
}

const fn fault(rule: &'static Rule, problem: &'static str, help: &'static str) -> Option<Fault> {
    Some(Fault { rule, problem, help })
}

pub const ABSOLUTE_URL_HELP: &str =
    "write the full public URL, such as `https://agents.example.com/a2a`";

/// What a value must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    RequiredText,
    RequiredList,
    SkillId,
    Tags,
    Url,
    OptionalUrl,
    GrpcAddress,
    CustomAddress,
}

impl Check {
    pub const fn text(self, text: &str) -> Option<Fault> {
        match self {
            Self::OptionalUrl if text.is_empty() => None,
            _ if is_blank(text) => {
                fault(&MISSING_FIELD, "is blank", "give it a value: the spec requires one")
            }
            Self::SkillId if has_space_or_control(text) => fault(
                &INVALID_SKILL_ID,
                "holds white space or control characters",
                "join the words with hyphens, as in `track-parcel`",
            ),
            Self::Url | Self::OptionalUrl | Self::GrpcAddress | Self::CustomAddress => {
                self.transport(text.as_bytes())
            }
            _ => None,
        }
    }

    pub const fn list(self, items: &[&str]) -> Option<Fault> {
        let mut rest = items;
        while let (Self::Tags, [tag, others @ ..]) = (self, rest) {
            if let Some(fault) = blank_tag(tag) {
                return Some(fault);
            }
            rest = others;
        }
        if items.is_empty() { self.empty_list() } else { None }
    }

    pub const fn empty_list(self) -> Option<Fault> {
        match self {
            Self::Tags => fault(
                &MISSING_TAGS,
                "is empty",
                "add the words that a caller would search a registry for",
            ),
            _ => fault(&MISSING_FIELD, "is empty", "add an entry: the spec requires at least one"),
        }
    }

    const fn transport(self, url: &[u8]) -> Option<Fault> {
        let Some((scheme, rest)) = split_scheme(url) else {
            return match self {
                Self::GrpcAddress if ends_in_port(url) => None,
                _ => fault(&INVALID_URL, "is not an absolute URL", ABSOLUTE_URL_HELP),
            };
        };
        let is_custom = matches!(self, Self::CustomAddress);
        if starts_with(url, b"https://") || (is_custom && is_tls_scheme(scheme)) {
            return None;
        }
        let is_local = starts_with(rest, b"localhost")
            || starts_with(rest, b"127.")
            || starts_with(rest, b"[::1]");
        let help = match self {
            _ if is_local => {
                "declare the production `https://` URL, and move the card for a local run with \
                 `CARD.at(base_url)` or `cargo xtask card --base-url URL`"
            }
            Self::GrpcAddress => "write `host:port` or an `https://` URL",
            Self::CustomAddress => "use a TLS scheme, such as `wss://` or `https://`",
            _ => "use an `https://` URL",
        };
        fault(&INSECURE_URL, "is not HTTPS", help)
    }
}

pub const fn blank_tag(tag: &str) -> Option<Fault> {
    if is_blank(tag) {
        return fault(
            &MISSING_TAGS,
            "holds a blank tag",
            "write a search word there, or remove it",
        );
    }
    None
}

pub const fn is_blank(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let Some((letter, after)) = next_char(rest) {
        if !letter.is_whitespace() {
            return false;
        }
        rest = after;
    }
    true
}

const fn has_space_or_control(text: &str) -> bool {
    let mut rest = text.as_bytes();
    loop {
        // Printable ASCII needs no decoding, which is slow in const evaluation.
        while let [b'!'..=b'~', after @ ..] = rest {
            rest = after;
        }
        match next_char(rest) {
            None => return false,
            Some((letter, after)) if letter > '\u{9f}' && !letter.is_whitespace() => rest = after,
            Some(_) => return true,
        }
    }
}

/// `str::chars` is not available in const evaluation.
const fn next_char(utf8: &[u8]) -> Option<(char, &[u8])> {
    let (mut code, mut rest) = match utf8 {
        [] => return None,
        [lead @ ..0x80, rest @ ..] => return Some((*lead as char, rest)),
        [lead, rest @ ..] => ((*lead & (0x7f >> lead.leading_ones())) as u32, rest),
    };
    while let [byte @ 0x80..0xc0, after @ ..] = rest {
        code = code << 6 | (*byte & 0x3f) as u32;
        rest = after;
    }
    match char::from_u32(code) {
        Some(letter) => Some((letter, rest)),
        None => None,
    }
}

const fn split_scheme(url: &[u8]) -> Option<(&[u8], &[u8])> {
    let mut rest = url;
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'+' | b'-' | b'.', after @ ..] = rest {
        rest = after;
    }
    match rest {
        [b':', b'/', b'/', after @ ..] => Some((url.split_at(url.len() - rest.len()).0, after)),
        _ => None,
    }
}

const fn is_tls_scheme(scheme: &[u8]) -> bool {
    const SCHEMES: [&[u8]; 13] = [
        b"wss", b"grpcs", b"mqtts", b"amqps", b"coaps", b"stomps", b"rediss", b"sips", b"ftps",
        b"tls", b"ssl", b"quic", b"ssh",
    ];
    let mut index = 0;
    while index < SCHEMES.len() {
        if scheme.len() == SCHEMES[index].len() && starts_with(scheme, SCHEMES[index]) {
            return true;
        }
        index += 1;
    }
    matches!(scheme, [.., b'+', b't', b'l', b's'] | [.., b'+', b's', b's', b'l'])
}

const fn ends_in_port(address: &[u8]) -> bool {
    let mut rest = address;
    while let [before @ .., b'0'..=b'9'] = rest {
        rest = before;
    }
    rest.len() < address.len() && matches!(rest, [_, .., b':'])
}

/// `prefix` is in lower case; `text` may be in any.
const fn starts_with(mut text: &[u8], mut prefix: &[u8]) -> bool {
    while let ([letter, text_rest @ ..], [wanted, prefix_rest @ ..]) = (text, prefix) {
        if letter.to_ascii_lowercase() != *wanted {
            return false;
        }
        (text, prefix) = (text_rest, prefix_rest);
    }
    prefix.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn const_character_classes_agree_with_std() {
        for letter in ('\0'..='\u{3100}').chain(['\u{feff}', '😀', char::MAX]) {
            let text = letter.to_string();
            assert_eq!(is_blank(&text), letter.is_whitespace(), "{letter:?}");
            let expected = letter.is_whitespace() || letter.is_control();
            assert_eq!(has_space_or_control(&format!("é{text}a")), expected, "{letter:?}");
        }
    }

    #[test]
    fn each_binding_has_its_own_secure_addresses() {
        for (check, url, rule) in [
            (Check::Url, "HTTPS://a.example", None),
            (Check::Url, "wss://a.example", Some("insecure-url")),
            (Check::Url, "a.example:443", Some("invalid-url")),
            (Check::GrpcAddress, "a.example:443", None),
            (Check::GrpcAddress, "a.example", Some("invalid-url")),
            (Check::GrpcAddress, "http://a.example:1", Some("insecure-url")),
            (Check::CustomAddress, "nats+tls://a.example", None),
            (Check::CustomAddress, "ws://a.example", Some("insecure-url")),
            (Check::OptionalUrl, "", None),
        ] {
            assert_eq!(check.text(url).map(|fault| fault.rule.id), rule, "{url}");
        }
    }
}
