//! Skills that count.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use a2a_card::skill;

const WORDS_PER_MINUTE: usize = 230;

/// Estimates how many minutes a text takes to read.
#[skill(tags = ["text", "reading", "length"], examples = ["How long is this article?"])]
pub fn reading_time(text: &str) -> usize {
    text.split_whitespace().count().div_ceil(WORDS_PER_MINUTE)
}

/// Lists a text's most frequent words, with their counts.
///
/// Ties are in alphabetical order. Only the first paragraph goes on the card.
#[skill(tags = ["text", "words", "frequency"], output_modes = ["application/json"])]
pub fn frequent_words(text: &str, limit: usize) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    for word in crate::reshape::words(text) {
        *counts.entry(word).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.truncate(limit);
    counts
}

#[test]
fn counts_words() {
    assert_eq!(reading_time(&"word ".repeat(231)), 2);
    assert_eq!(frequent_words("To be, or not to be", 2), [("be".into(), 2), ("to".into(), 2)]);
}
