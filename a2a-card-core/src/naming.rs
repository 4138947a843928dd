//! Names derived from other names.

/// `check_window`, `checkWindow` and `Check Window` give `check-window`.
#[inline]
pub fn kebab_case(name: &str) -> String {
    lower_case_words(name, '-')
}

/// `iconUrl` gives `icon_url`.
#[inline]
pub fn snake_case(name: &str) -> String {
    lower_case_words(name, '_')
}

#[inline]
fn lower_case_words(name: &str, separator: char) -> String {
    let mut words = String::with_capacity(name.len());
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_alphanumeric() {
            let starts_word =
                !previous.is_alphanumeric() || (letter.is_uppercase() && previous.is_lowercase());
            if starts_word && !words.is_empty() {
                words.push(separator);
            }
            words.extend(letter.to_lowercase());
        }
        // A digit goes with the letter before it: `A2A` is one word, and `oauth2Url` two.
        if !(letter.is_numeric() && previous.is_alphabetic()) {
            previous = letter;
        }
    }
    words
}

/// `search-invoices` gives `Search invoices`.
#[inline]
pub fn sentence(id: &str) -> String {
    let mut letters = id.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    let words: String = first.chain(letters).collect();
    words.replace(['-', '_'], " ")
}

/// The letters and digits of `name` in lower case: equal for every casing style.
#[inline]
pub fn folded(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether two names differ in casing style at most.
#[inline]
pub fn is_respelt(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    // No allocation or iterator, as a card may ask this a million times of an unoptimised tool.
    loop {
        (one, other) = match (one, other) {
            ([a, rest @ ..], [b, others @ ..]) if a.eq_ignore_ascii_case(b) => (rest, others),
            ([mark, rest @ ..], _) if !mark.is_ascii_alphanumeric() => (rest, other),
            (_, [mark, rest @ ..]) if !mark.is_ascii_alphanumeric() => (one, rest),
            _ => return one.is_empty() && other.is_empty(),
        };
    }
}

/// The candidate that `typed` is most likely a misspelling of.
#[inline]
pub fn nearest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    const LONGEST_MISSPELLING: usize = 64;
    if typed.len() > LONGEST_MISSPELLING {
        return None;
    }
    let typed = folded(typed);
    let mut best = None;
    let mut best_distance = typed.len() / 4 + 1 + usize::from(typed.len() == 3);
    for &candidate in candidates {
        let candidate_folded = folded(candidate);
        if candidate_folded.len().abs_diff(typed.len()) >= best_distance {
            continue;
        }
        let distance = strsim::osa_distance(&typed, &candidate_folded);
        if distance < best_distance {
            (best, best_distance) = (Some(candidate), distance);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_change_case() {
        assert_eq!(kebab_case("_check__window"), "check-window");
        assert_eq!(kebab_case("Freight \"Desk\" 2"), "freight-desk-2");
        assert_eq!(kebab_case("A2A Desk"), "a2a-desk");
        assert_eq!(snake_case("oauth2MetadataUrl"), "oauth2_metadata_url");
        assert!(is_respelt("Icon_URL_", "iconUrl") && !is_respelt("icon", "iconUrl"));
        assert_eq!(sentence("été-au_lac"), "Été au lac");
    }

    #[test]
    fn only_close_spellings_are_suggested() {
        let keys = ["id", "tags", "name", "inputModes"];
        assert_eq!(nearest("tag", &keys), Some("tags"));
        assert_eq!(nearest("nmae", &keys), Some("name"));
        assert_eq!(nearest("input_modes", &keys), Some("inputModes"));
        assert_eq!(nearest("in", &keys), None);
        assert_eq!(nearest("pricing", &keys), None);
    }
}
