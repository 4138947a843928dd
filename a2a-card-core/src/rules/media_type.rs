//! What counts as a mode.

use crate::media_type::MediaType;
use crate::naming::folded;

/// A media type with RFC 6838 names, or a range such as `image/*`, with any RFC 9110 parameters.
#[inline]
pub fn is_media_type(mode: &str) -> bool {
    let MediaType { kind, subtype } = MediaType::read(mode);
    let has_names = match (kind, subtype) {
        ("*", "*") => true,
        (_, "*") => is_name(kind),
        _ => is_name(kind) && is_name(subtype),
    };
    // The reader passes over white space in front, which the grammar does not allow.
    let mut rest = mode.strip_prefix(kind).and_then(|rest| rest.get(1 + subtype.len()..));
    while let Some(parameters) = rest.filter(|rest| !rest.is_empty()) {
        rest = after_parameter(parameters);
    }
    has_names && rest.is_some()
}

#[inline]
fn is_name(name: &str) -> bool {
    name.len() <= 127
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "!#$&-^_.+".contains(letter))
}

/// What follows `; name=value` or a bare `;`, if `text` starts with one.
#[inline]
fn after_parameter(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t']).strip_prefix(';')?;
    let text = text.trim_start_matches([' ', '\t']);
    let Some(after_name) = after_token(text) else { return Some(text) };
    let value = after_name.strip_prefix('=')?;
    let Some(quoted) = value.strip_prefix('"') else { return after_token(value) };
    let mut letters = quoted.chars();
    loop {
        match letters.next().filter(|letter| !letter.is_control())? {
            '"' => return Some(letters.as_str()),
            '\\' => drop(letters.next()),
            _ => {}
        }
    }
}

#[inline]
fn after_token(text: &str) -> Option<&str> {
    let is_allowed =
        |letter: char| letter.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(letter);
    Some(text.trim_start_matches(is_allowed)).filter(|rest| rest.len() < text.len())
}

/// The media type that a mode such as `text` or `.pdf` was meant to be.
#[inline]
pub fn meant_media_type(mode: &str) -> Option<&'static str> {
    Some(match folded(mode).as_str() {
        "text" | "txt" | "plain" | "plaintext" | "string" => "text/plain",
        "json" | "data" => "application/json",
        "markdown" | "md" => "text/markdown",
        "html" => "text/html",
        "csv" => "text/csv",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "image" => "image/*",
        "audio" => "audio/*",
        "video" => "video/*",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::is_media_type;

    #[test]
    fn modes_are_judged_by_grammar() {
        for mode in [
            "application/vnd.api+json",
            "Text/Plain",
            "*/*",
            "image/*;q=0.5",
            "audio/L16; rate=16000 ;channels=1;",
            r#"application/ld+json; profile="https://a.example; \"b\"""#,
        ] {
            assert!(is_media_type(mode), "{mode}");
        }
        for mode in [
            "",
            "text",
            ".pdf",
            "text/",
            "/plain",
            "*/json",
            "a/b/c",
            "a/.b",
            "a/b ",
            " a/b",
            "a/é",
            "a/b, c/d",
            "a/b; c",
            "a/b; c=",
            "a/b; =c",
            "a/b; c=d e",
            "a/b; c=\"d",
            "a/b\n",
        ] {
            assert!(!is_media_type(mode), "{mode}");
        }
    }
}
