//! Holds media types to a skill's modes.

pub const TEXT: &str = "text/plain";
pub const JSON: &str = "application/json";
pub const BYTES: &str = "application/octet-stream";

pub struct Modes(pub Vec<String>);

impl Modes {
    /// A skill's own, or else the card's defaults.
    pub fn of(own: &[String], defaults: &[String]) -> Self {
        Self(if own.is_empty() { defaults } else { own }.to_vec())
    }

    /// Parameters and case do not count, and a mode may be a range such as `image/*`.
    pub fn include(&self, media_type: &str) -> bool {
        let (kind, subtype) = essence(media_type);
        let covers = |own: &str, other: &str| own == "*" || own.eq_ignore_ascii_case(other);
        let mut own = self.0.iter().map(|mode| essence(mode));
        own.any(|(own_kind, own_subtype)| covers(own_kind, kind) && covers(own_subtype, subtype))
    }

    /// What to call a text part, where plain text is not what the skill says that it gives.
    pub fn text_type(&self) -> Option<&str> {
        let is_text = |mode: &&String| {
            let (kind, subtype) = essence(mode);
            kind.eq_ignore_ascii_case("text") && subtype != "*"
        };
        self.0.iter().find(is_text).filter(|_| !self.include(TEXT)).map(String::as_str)
    }
}

pub fn is_json(media_type: &str) -> bool {
    let (kind, subtype) = essence(media_type);
    let syntax = subtype.rsplit('+').next().unwrap_or_default();
    kind.eq_ignore_ascii_case("application") && syntax.eq_ignore_ascii_case("json")
}

fn essence(media_type: &str) -> (&str, &str) {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    essence.split_once('/').unwrap_or((essence, ""))
}
