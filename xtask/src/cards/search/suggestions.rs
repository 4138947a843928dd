//! Words from a skill's missed queries that would serve it as tags.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::corpus::Field;
use super::engine::{Engine, Query};
use super::words::{Term, Word};

const MOST_TAGS: usize = 5;

/// A word is rare if it is in the text or the queries of no more than one in this many other skills.
const RARITY: usize = 20;

pub struct Advisor<'a, 'c> {
    engine: &'a mut Engine<'c>,
    /// In how many of its queries a skill has a word.
    asked: HashMap<(usize, Term), usize>,
    /// How many skills have a word in their text or their queries.
    spread: HashMap<Term, usize>,
}

impl<'a, 'c> Advisor<'a, 'c> {
    /// `queries` are all of them, each with the skill that it should find.
    pub fn new<'q>(
        engine: &'a mut Engine<'c>,
        queries: impl Iterator<Item = (usize, &'q Query)>,
    ) -> Self {
        let mut asked = HashMap::new();
        for (skill, query) in queries {
            for term in BTreeSet::from_iter(engine.words(&query.text).iter().map(|word| word.term))
            {
                *asked.entry((skill, term)).or_default() += 1;
            }
        }
        let mut spread = HashMap::new();
        asked.keys().for_each(|(_, term)| *spread.entry(*term).or_default() += 1);
        for skill in 0..engine.corpus.skills.len() {
            for term in terms_of(engine, skill, true) {
                *spread.entry(term).or_default() +=
                    usize::from(!asked.contains_key(&(skill, term)));
            }
        }
        Self { engine, asked, spread }
    }

    /// The most asked for come first, and among those the rarest.
    pub fn tags<'q>(
        &mut self,
        skill: usize,
        missed: impl Iterator<Item = &'q Query>,
    ) -> Vec<String> {
        let mut missed = missed.peekable();
        // Every word of an example is on its skill, but only there.
        let are_examples = missed.peek().is_some_and(|query| query.example_of.is_some());
        let mut known = terms_of(self.engine, skill, !are_examples);
        // Even if this registry does not search them.
        for tag in &self.engine.corpus.skills[skill].tags {
            known.extend(self.engine.words(tag).iter().map(|word| word.term));
        }
        let mut words = Vec::from_iter(missed.flat_map(|query| self.engine.words(&query.text)));
        let asked = |word: &Word| self.asked[&(skill, word.term)];
        let others = |word: &Word| self.spread[&word.term] - 1;
        let other_skills = self.engine.corpus.skills.len() - 1;
        // In a small corpus, one other skill may be most of them.
        let most_others = other_skills.div_ceil(RARITY).min(other_skills / 4);
        words.retain(|word| {
            let is_word = word.spelling.len() > 1 && word.spelling.contains(char::is_alphabetic);
            is_word && asked(word) >= 2 && others(word) <= most_others && known.insert(word.term)
        });
        words.sort_by_key(|word| (Reverse(asked(word)), others(word)));
        words.iter().take(MOST_TAGS).map(|word| word.spelling.to_string()).collect()
    }
}

fn terms_of(engine: &mut Engine, skill: usize, with_examples: bool) -> HashSet<Term> {
    let parts = engine.indexed(&engine.corpus.skills[skill]);
    let parts = parts.filter(|part| with_examples || part.field != Field::Examples);
    parts.flat_map(|part| engine.words_of(&part)).map(|word| word.term).collect()
}
