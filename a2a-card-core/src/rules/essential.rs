//! The checks that also run in const evaluation, on values that a macro cannot see.

use super::address::{grpc_target, is_inline_image, is_tls_scheme, split_scheme, starts_with};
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

const GRPC_ADDRESS_HELP: &str = "write `host:port` or an `https://` URL";

/// What a value must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    RequiredText,
    RequiredList,
    SkillId,
    Tags,
    Url,
    OptionalUrl,
    IconUrl,
    GrpcAddress,
    CustomAddress,
}

impl Check {
    pub const fn text(self, text: &str) -> Option<Fault> {
        match self {
            Self::OptionalUrl | Self::IconUrl if text.is_empty() => None,
            Self::IconUrl if is_inline_image(text) => None,
            Self::GrpcAddress if grpc_target(text).is_some() => None,
            Self::OptionalUrl | Self::IconUrl => self.transport(text.as_bytes()),
            _ if is_blank(text) => {
                fault(&MISSING_FIELD, "is blank", "give it a value: the spec requires one")
            }
            Self::SkillId if has_space_or_control(text) => fault(
                &INVALID_SKILL_ID,
                "holds white space or control characters",
                "join the words with hyphens, as in `track-parcel`",
            ),
            Self::Url | Self::GrpcAddress | Self::CustomAddress => self.transport(text.as_bytes()),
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
                Self::GrpcAddress => fault(&INVALID_URL, "is no `host:port`", GRPC_ADDRESS_HELP),
                _ => fault(&INVALID_URL, "is not an absolute URL", ABSOLUTE_URL_HELP),
            };
        };
        if matches!(self, Self::GrpcAddress) && starts_with(url, b"dns:") {
            return fault(&INVALID_URL, "is no `dns:///host:port`", GRPC_ADDRESS_HELP);
        }
        let is_custom = matches!(self, Self::CustomAddress);
        let is_grpcs = matches!(self, Self::GrpcAddress) && starts_with(url, b"grpcs://");
        if starts_with(url, b"https://") || is_grpcs || (is_custom && is_tls_scheme(scheme)) {
            return None;
        }
        let is_local = starts_with(rest, b"localhost")
            || starts_with(rest, b"127.")
            || starts_with(rest, b"[::1]");
        let help = match self {
            _ if is_local => {
                "declare the production `https://` URL, and move the card for a local run with \
                 `CARD.at(base_url)` or `cargo xtask card --base-url URL --out -`"
            }
            Self::GrpcAddress => GRPC_ADDRESS_HELP,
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
            (Check::GrpcAddress, "[2001:db8::1]:443", None),
            (Check::GrpcAddress, "grpcs://a.example", None),
            (Check::GrpcAddress, "grpc://a.example", Some("insecure-url")),
            (Check::GrpcAddress, "dns:///a.example", None),
            (Check::GrpcAddress, "dns:a.example:443", None),
            (Check::GrpcAddress, "dns:443", None),
            (Check::GrpcAddress, "DNS://192.0.2.1/a.example:443", None),
            (Check::GrpcAddress, "dns:///", Some("invalid-url")),
            (Check::GrpcAddress, "dns:///a.example/b:443", Some("invalid-url")),
            (Check::GrpcAddress, "a.example/b:443", Some("invalid-url")),
            (Check::GrpcAddress, "a.example?b:443", Some("invalid-url")),
            (Check::GrpcAddress, "me@a.example:443", Some("invalid-url")),
            (Check::GrpcAddress, "a.example:1:443", Some("invalid-url")),
            (Check::Url, "dns:///a.example", Some("insecure-url")),
            (Check::IconUrl, "DATA:image/png;base64,AA==", None),
            (Check::IconUrl, "data:image/png", Some("invalid-url")),
            (Check::IconUrl, "data:text/html,a", Some("invalid-url")),
            (Check::OptionalUrl, "data:image/png,a", Some("invalid-url")),
            (Check::CustomAddress, "nats+tls://a.example", None),
            (Check::CustomAddress, "ws://a.example", Some("insecure-url")),
            (Check::OptionalUrl, "", None),
            (Check::OptionalUrl, " ", Some("invalid-url")),
        ] {
            assert_eq!(check.text(url).map(|fault| fault.rule.id), rule, "{url}");
        }
    }
}
