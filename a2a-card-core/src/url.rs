//! The parts of a URL that the rules and `at` look at.

use std::net::{IpAddr, Ipv6Addr};

/// Where clients look for an agent's card, relative to its origin.
pub const WELL_KNOWN_PATH: &str = "/.well-known/agent-card.json";

/// An absolute URL with a host.
pub struct Url<'a> {
    pub scheme: &'a str,
    pub host: &'a str,
    pub port: Option<u16>,
    pub path: &'a str,
    /// The scheme and authority as written, such as `https://a.example:8443`.
    pub origin: &'a str,
    /// The path, query and fragment.
    pub rest: &'a str,
}

impl<'a> Url<'a> {
    /// Reads an IRI of RFC 3987, so that hosts and paths may be in any script.
    /// The error completes a sentence that starts with the URL's name.
    #[inline]
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        if !text.contains("://") {
            return Err("is not an absolute URL");
        }
        let (scheme, after_scheme) = cut(text, ':');
        let (after_scheme, fragment) = cut(after_scheme, '#');
        let (after_scheme, query) = cut(after_scheme, '?');
        let (authority, path) = match after_scheme.strip_prefix("//") {
            Some(rest) => rest.split_at(cut(rest, '/').0.len()),
            None => ("", after_scheme),
        };
        let (user, address) = authority.split_once('@').unwrap_or(("", authority));
        let (host, port) = match address.rsplit_once(':') {
            Some(parts) if !address.ends_with(']') => parts,
            _ => (address, ""),
        };
        let is_valid = is_scheme(scheme)
            && is_made_of(user, ":", false)
            && is_host(host)
            && port.bytes().all(|byte| byte.is_ascii_digit())
            && is_made_of(path, ":@/", false)
            && is_made_of(query, ":@/?", true)
            && is_made_of(fragment, ":@/?", false);
        if !is_valid {
            return Err("holds a character that a URL cannot have there");
        }
        if host.is_empty() {
            return Err("has no host");
        }
        let port = match port {
            "" => None,
            digits => Some(digits.parse().map_err(|_| "has a port over 65535")?),
        };
        let (origin, rest) = text.split_at(scheme.len() + "://".len() + authority.len());
        Ok(Self { scheme, host, port, path, origin, rest })
    }

    #[inline]
    pub fn is_http(&self) -> bool {
        self.scheme.eq_ignore_ascii_case("http") || self.is_https()
    }

    #[inline]
    fn is_https(&self) -> bool {
        self.scheme.eq_ignore_ascii_case("https")
    }

    #[inline]
    pub fn is_loopback(&self) -> bool {
        let host = self.host.trim_end_matches('.').to_ascii_lowercase();
        host == "localhost"
            || host.ends_with(".localhost")
            || self.ip().is_some_and(|ip| ip.is_loopback())
    }

    /// An address that a server binds to but no client can call.
    #[inline]
    pub fn is_wildcard(&self) -> bool {
        self.host == "0"
            || self.host.contains('*')
            || self.ip().is_some_and(|ip| ip.is_unspecified())
    }

    #[inline]
    pub fn same_origin(&self, other: &Url) -> bool {
        self.scheme.eq_ignore_ascii_case(other.scheme)
            && self.host.eq_ignore_ascii_case(other.host)
            && self.effective_port() == other.effective_port()
    }

    #[inline]
    fn effective_port(&self) -> u16 {
        self.port.unwrap_or(if self.is_https() { 443 } else { 80 })
    }

    #[inline]
    fn ip(&self) -> Option<IpAddr> {
        let address: IpAddr = self.host.trim_matches(['[', ']']).parse().ok()?;
        Some(address.to_canonical())
    }
}

/// What is before the first `mark`, and what is after it.
#[inline]
fn cut(text: &str, mark: char) -> (&str, &str) {
    text.split_once(mark).unwrap_or((text, ""))
}

#[inline]
fn is_scheme(scheme: &str) -> bool {
    matches!(scheme.as_bytes(), [first, ..] if first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

#[inline]
fn is_host(host: &str) -> bool {
    let [b'[', .., b']'] = host.as_bytes() else { return is_made_of(host, "", false) };
    let literal = &host[1..host.len() - 1];
    let [b'v' | b'V', ..] = literal.as_bytes() else { return literal.parse::<Ipv6Addr>().is_ok() };
    // An address of a later version of IP.
    let (version, address) = cut(&literal[1..], '.');
    !version.is_empty()
        && version.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !address.is_empty()
        && address.bytes().all(|byte| is_plain(byte) || byte == b':')
}

/// Whether `part` has only `marks` and what any part may have. Only a query may have the
/// characters for private use.
#[inline]
fn is_made_of(part: &str, marks: &str, is_query: bool) -> bool {
    part.char_indices().all(|(at, letter)| match u32::from(letter) {
        0x25 => matches!(part.as_bytes()[at + 1..],
            [high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit()),
        ..0x80 => is_plain(letter as u8) || marks.contains(letter),
        code if code & 0xffff > 0xfffd => false,
        0xa0..=0xd7ff | 0xf900..=0xfdcf | 0xfdf0..=0xffef => true,
        0x1_0000..=0xd_ffff | 0xe_1000..=0xe_ffff => true,
        0xe000..=0xf8ff | 0xf_0000.. => is_query,
        _ => false,
    })
}

#[inline]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=".contains(&byte)
}
