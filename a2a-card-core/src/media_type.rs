//! The one reader of media types, so that the rules, the tool and the server agree.
//!
//! Not the mediatype crate: it knows no wildcards, and its tables of names
//! would be a seventh of what a2a-card adds to a cold build.

/// A media type, or a range such as `image/*`, without its parameters and in the case it was given.
#[derive(Clone, Copy)]
pub struct MediaType<'a> {
    pub kind: &'a str,
    /// Empty if there is no `/`.
    pub subtype: &'a str,
}

impl<'a> MediaType<'a> {
    /// Reads any text. Whether it is well formed is for a rule to say.
    pub fn read(text: &'a str) -> Self {
        let essence = text.split(';').next().unwrap_or_default().trim();
        let (kind, subtype) = essence.split_once('/').unwrap_or((essence, ""));
        Self { kind, subtype }
    }
}

#[cfg(feature = "runtime")]
impl MediaType<'_> {
    pub const TEXT: &'static str = "text/plain";
    pub const JSON: &'static str = "application/json";

    /// The kind and the subtype in lower case, as case does not count.
    pub fn names(self) -> [String; 2] {
        [self.kind, self.subtype].map(str::to_ascii_lowercase)
    }

    /// Whether one of `modes` is this type, or a range that holds it.
    pub fn is_covered_by(self, modes: &[impl AsRef<str>]) -> bool {
        let covers = |own: &str, other: &str| own == "*" || own.eq_ignore_ascii_case(other);
        let mut modes = modes.iter().map(|mode| MediaType::read(mode.as_ref()));
        modes.any(|mode| covers(mode.kind, self.kind) && covers(mode.subtype, self.subtype))
    }

    /// Whether it is `application/json` or, like `application/geo+json`, built on it.
    pub fn is_json(self) -> bool {
        let syntax = self.subtype.rsplit('+').next().unwrap_or_default();
        self.kind.eq_ignore_ascii_case("application") && syntax.eq_ignore_ascii_case("json")
    }
}

#[cfg(all(test, feature = "runtime"))]
mod tests {
    use super::MediaType;

    #[test]
    fn case_and_parameters_do_not_count() {
        assert_eq!(MediaType::read(r#" Text/CSV ; header="a/b""#).names(), ["text", "csv"]);
        assert_eq!(MediaType::read("text").names(), ["text", ""]);
    }

    #[test]
    fn a_range_covers_its_types_but_a_type_no_range() {
        for (mode, media_type, is_covered) in [
            ("Image/PNG; a=b", "image/png;c=d", true),
            ("IMAGE/*", "image/png", true),
            ("*/*", "image/*", true),
            ("image/png", "image/*", false),
            ("image/*", "audio/png", false),
            ("image", "image/png", false),
        ] {
            let modes = ["text/plain", mode];
            assert_eq!(MediaType::read(media_type).is_covered_by(&modes), is_covered, "{mode}");
        }
    }

    #[test]
    fn json_is_told_by_its_suffix() {
        let is_json = |text| MediaType::read(text).is_json();
        assert_eq!(["Application/JSON; a=b", "application/a2a+json"].map(is_json), [true; 2]);
        assert_eq!(["text/json", "application/json-seq", "a/b; c=json"].map(is_json), [false; 3]);
    }
}
