//! What the card says is at each path.

use a2a_card_core::url::Url;
use percent_encoding::percent_decode_str;

use super::error::BuildError;
use crate::{AgentCard, WELL_KNOWN_PATH};

pub struct Paths {
    card: Path,
    json_rpc: Vec<Path>,
    /// The longest first, as one may lie under another.
    rest: Vec<Path>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place<'a> {
    Card,
    JsonRpc,
    /// With the path under the interface.
    Rest(&'a str),
}

/// Decoded segments, as a card and a client may encode the same path differently.
struct Path(Vec<Vec<u8>>);

impl Paths {
    pub fn new(card: &AgentCard, base_url: Option<&str>) -> Result<Self, BuildError> {
        let base = base_url.and_then(|url| Url::parse(url).ok()).map_or("", |url| url.path);
        let card_path = Path::new(&format!("{}{WELL_KNOWN_PATH}", base.trim_end_matches('/')));
        let mut paths = Self { card: card_path, json_rpc: Vec::new(), rest: Vec::new() };
        let mut home = None;
        for interface in &card.supported_interfaces {
            let served = match interface.protocol_binding.as_str() {
                "JSONRPC" => &mut paths.json_rpc,
                "HTTP+JSON" => &mut paths.rest,
                _ => continue,
            };
            let Ok(url) = Url::parse(&interface.url) else { continue };
            let path = Path::new(url.path);
            let is_home = home.as_ref().is_none_or(|home| url.same_origin(home));
            home.get_or_insert(url);
            if is_home && interface.protocol_version.starts_with("1.") {
                served.push(path);
            }
        }
        if paths.json_rpc.is_empty() && paths.rest.is_empty() {
            return Err(BuildError::new(
                "the card has no JSON-RPC or HTTP+JSON interface for the server to answer on",
                r#"add `interface(url = "https://…/rpc")`"#,
            ));
        }
        paths.rest.sort_by_key(|path| std::cmp::Reverse(path.0.len()));
        Ok(paths)
    }

    pub fn find<'a>(&self, path: &'a str) -> Option<Place<'a>> {
        if self.card.is(path) {
            Some(Place::Card)
        } else if self.json_rpc.iter().any(|own| own.is(path)) {
            Some(Place::JsonRpc)
        } else {
            self.rest.iter().find_map(|own| own.under(path)).map(Place::Rest)
        }
    }
}

impl Path {
    fn new(path: &str) -> Self {
        let segments = path.split('/').filter(|segment| !segment.is_empty());
        Self(segments.map(|segment| percent_decode_str(segment).collect()).collect())
    }

    fn is(&self, path: &str) -> bool {
        matches!(self.under(path), Some("" | "/"))
    }

    /// What follows this path in `path`. Clients double a slash that ends an interface's URL.
    fn under<'a>(&self, mut path: &'a str) -> Option<&'a str> {
        for own in &self.0 {
            path = path.trim_start_matches('/');
            let (segment, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
            path = percent_decode_str(segment).eq(own.iter().copied()).then_some(rest)?;
        }
        Some(if path.starts_with("//") { &path[1..] } else { path })
    }
}
