//! The parts of a URL that the rules and `at` look at.

use std::net::IpAddr;

use fluent_uri::Iri;

use crate::host::Host;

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
    /// What clients make of `host`.
    meant_host: Host,
}

impl<'a> Url<'a> {
    /// Reads an IRI of RFC 3987, so that hosts and paths may be in any script.
    /// The error completes a sentence that starts with the URL's name.
    #[inline]
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        if !text.contains("://") {
            return Err("is not an absolute URL");
        }
        let iri = Iri::parse(text).map_err(|_| "holds a character that a URL cannot have there")?;
        let authority = iri.authority().filter(|authority| !authority.host().is_empty());
        let authority = authority.ok_or("has no host")?;
        let port = authority.port_to_u16().map_err(|_| "has a port over 65535")?;
        let (scheme, host, path) = (iri.scheme().as_str(), authority.host(), iri.path().as_str());
        let meant_host = Host::read(host).ok_or("has a host that is no valid name or address")?;
        let (origin, rest) = text.split_at(scheme.len() + "://".len() + authority.as_str().len());
        Ok(Self { scheme, host, port, path, origin, rest, meant_host })
    }

    #[inline]
    pub fn is_http(&self) -> bool {
        self.scheme.eq_ignore_ascii_case("http") || self.is_https()
    }

    #[inline]
    pub fn is_https(&self) -> bool {
        self.scheme.eq_ignore_ascii_case("https")
    }

    /// On loopback, and written so that no client takes it for another host.
    #[inline]
    pub fn is_loopback(&self) -> bool {
        let is_plain = match self.meant_host {
            Host::Name(ref name) => self.host.trim_end_matches('.').eq_ignore_ascii_case(name),
            Host::Address(_) => self.host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok(),
        };
        is_plain && self.may_be_loopback()
    }

    /// Also in a form that only some clients read as loopback, such as `127.1`.
    #[inline]
    pub fn may_be_loopback(&self) -> bool {
        self.meant_host.is_loopback()
    }

    #[inline]
    pub fn is_wildcard(&self) -> bool {
        self.meant_host.is_wildcard()
    }

    #[inline]
    pub fn same_origin(&self, other: &Url) -> bool {
        self.scheme.eq_ignore_ascii_case(other.scheme)
            && self.host.eq_ignore_ascii_case(other.host)
            && self.effective_port() == other.effective_port()
    }

    #[inline]
    pub fn effective_port(&self) -> u16 {
        self.port.unwrap_or(if self.is_https() { 443 } else { 80 })
    }
}
