//! Skills that rewrite.

use a2a_card::skill;

/// Turns a headline into the last part of a URL.
#[skill(name = "Make a slug", tags = ["text", "slug", "url"], examples = ["Ten Tips for Spring!"])]
pub fn slugify(headline: &str) -> String {
    words(headline).collect::<Vec<_>>().join("-")
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

#[test]
fn makes_a_slug() {
    assert_eq!(slugify(SLUGIFY_SKILL.examples()[0]), "ten-tips-for-spring");
}
