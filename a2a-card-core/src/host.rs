//! What clients make of a URL's host.
//!
//! Most follow WHATWG's URL Standard, which sees an IP address in more texts than RFC 3986 does,
//! and refuses some. The crate `url` implements it, but is too large to compile for the macros.

use std::net::{IpAddr, Ipv4Addr};

use fluent_uri::pct_enc::encoder::IRegName;
use fluent_uri::pct_enc::{DecodedChunk, EStr};

pub enum Host {
    /// In lower case, and without a dot at the end.
    Name(String),
    Address(IpAddr),
}

impl Host {
    /// `None` for a host that clients refuse.
    #[inline]
    pub fn read(written: &str) -> Option<Self> {
        if let Some(inside) = written.strip_prefix('[') {
            let address = IpAddr::V6(inside.strip_suffix(']')?.parse().ok()?);
            return Some(Self::Address(address.to_canonical()));
        }
        let name: String = decoded(written)?.chars().map(narrow).collect();
        if name.contains(|letter: char| letter.is_control() || " #%/:<>?@[\\]^|".contains(letter)) {
            return None;
        }
        let name = name.strip_suffix('.').unwrap_or(&name).to_lowercase();
        if ends_in_number(&name) {
            return Some(Self::Address(ipv4(&name)?.into()));
        }
        Some(Self::Name(name))
    }

    #[inline]
    pub fn is_loopback(&self) -> bool {
        match self {
            Self::Name(name) => name == "localhost" || name.ends_with(".localhost"),
            Self::Address(address) => address.is_loopback(),
        }
    }

    /// An address that a server binds to but no client can call.
    #[inline]
    pub fn is_wildcard(&self) -> bool {
        match self {
            Self::Name(name) => name.contains('*'),
            Self::Address(address) => address.is_unspecified(),
        }
    }
}

#[inline]
fn decoded(host: &str) -> Option<String> {
    let mut bytes = Vec::new();
    for chunk in EStr::<IRegName>::new(host)?.decode() {
        match chunk {
            DecodedChunk::Unencoded(text) => bytes.extend_from_slice(text.as_bytes()),
            DecodedChunk::PctDecoded(byte) => bytes.push(byte),
        }
    }
    String::from_utf8(bytes).ok()
}

/// East Asian keyboards type wide letters, digits and dots, which count as the ASCII ones.
#[inline]
fn narrow(letter: char) -> char {
    match letter {
        '。' | '｡' => '.',
        '！'..='～' => char::from(b'!' + (u32::from(letter) - u32::from('！')) as u8),
        _ if letter.is_whitespace() => ' ',
        _ => letter,
    }
}

#[inline]
fn ends_in_number(name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or_default();
    match last.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => !last.is_empty() && last.bytes().all(|byte| byte.is_ascii_digit()),
    }
}

/// Up to four numbers, of which the last fills the bytes that are left, as in `127.1`.
#[inline]
fn ipv4(name: &str) -> Option<Ipv4Addr> {
    let mut parts = name.split('.');
    let mut octets = number(parts.next_back()?)?.to_be_bytes();
    for (index, part) in parts.enumerate() {
        if index == 3 || octets[index] != 0 {
            return None;
        }
        octets[index] = u8::try_from(number(part)?).ok()?;
    }
    Some(octets.into())
}

#[inline]
fn number(part: &str) -> Option<u32> {
    match part.strip_prefix("0x") {
        _ if part.contains('+') => None,
        Some("") => Some(0),
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None if part.starts_with('0') => u32::from_str_radix(part, 8).ok(),
        None => part.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_are_read_as_the_url_crate_reads_them() {
        let labels =
            "0 1 127 0177 08 256 65536 0x 0X7f 0xg +1 4294967296 %31 %20 %ff １２７ a".split(' ');
        let labels = Vec::from_iter(labels.chain(["", "LocalHost"]));
        let mut hosts = Vec::from_iter(labels.iter().map(|label| label.to_string()));
        // Every host of up to three labels, and some of four.
        for index in 0..1000 {
            let start = hosts[index].clone();
            hosts.extend(labels.iter().map(|label| format!("{start}.{label}")));
        }
        let others =
            ["127.0.0.1.", "1.2.3.4.5", "127。1", "[::ffff:127.0.0.1]", "[v1.a]", "bücher"];
        for host in hosts.iter().map(String::as_str).chain(others).filter(|it| !it.is_empty()) {
            let theirs = url::Host::parse(host).ok().map(|host| match host {
                url::Host::Domain(_) => None,
                url::Host::Ipv4(address) => Some(IpAddr::from(address)),
                url::Host::Ipv6(address) => Some(address.to_canonical()),
            });
            let ours = Host::read(host).map(|host| match host {
                Host::Name(_) => None,
                Host::Address(address) => Some(address),
            });
            assert_eq!(ours, theirs, "{host}");
        }
    }
}
