//! Whether each skill's queries find it.

use std::collections::BTreeMap;

use a2a_card_core::json::{self, MAX_DEPTH};

use super::corpus::Corpus;
use super::engine::{Engine, Query};
use super::suggestions;

/// A query, and the skill that it should find.
pub struct Case {
    pub query: Query,
    pub skill: usize,
    /// In the file of queries, unless it is an example.
    pub line: Option<u64>,
}

/// How one skill fared. Skills are given by their index in the corpus.
#[derive(Default)]
pub struct Standing<'a> {
    pub skill: usize,
    pub queries: usize,
    pub first: usize,
    pub top: usize,
    /// The queries for which it was not first.
    pub misses: Vec<Miss<'a>>,
    pub suggested_tags: Vec<String>,
}

pub struct Miss<'a> {
    pub case: &'a Case,
    /// Behind every skill with the same score. `None` if it did not match at all.
    pub rank: Option<usize>,
    pub is_in_top: bool,
    /// The best of the other skills, if any matched.
    pub rival: Option<usize>,
}

impl Standing<'_> {
    /// Each with how many queries it took, the most first.
    pub fn rivals(&self) -> Vec<(usize, usize)> {
        let mut taken = BTreeMap::<usize, usize>::new();
        for rival in self.misses.iter().filter_map(|miss| miss.rival) {
            *taken.entry(rival).or_default() += 1;
        }
        let mut rivals = Vec::from_iter(taken);
        rivals.sort_by_key(|&(_, queries)| std::cmp::Reverse(queries));
        rivals
    }
}

/// Each example that somebody could have typed into a search.
pub fn examples(corpus: &Corpus) -> Vec<Case> {
    let mut cases = Vec::new();
    for (skill, own) in corpus.judged() {
        for text in own.examples.iter().filter(|text| is_prose(text)).cloned() {
            cases.push(Case { query: Query { text, example_of: Some(skill) }, skill, line: None });
        }
    }
    cases
}

fn is_prose(example: &str) -> bool {
    let is_data = json::parse(example, MAX_DEPTH).is_ok_and(|value| value.text().is_none());
    // Not a number, a code such as `RR123` or a unit such as `F`.
    let is_word = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
    let runs = example.split_whitespace().filter(|run| !run.contains("://"));
    let mut words = runs.flat_map(|run| run.split(|letter: char| !letter.is_alphanumeric()));
    // Chinese and Japanese put no space between a word and a number.
    !is_data
        && words.any(|word| {
            is_word(word) || word.contains(|it: char| it.is_alphabetic() && !it.is_ascii())
        })
}

/// One for each judged skill, in the corpus's order. `top` is how many results a caller looks at.
pub fn standings<'a>(engine: &mut Engine, cases: &'a [Case], top: usize) -> Vec<Standing<'a>> {
    let judged =
        engine.corpus.judged().map(|(skill, _)| (skill, Standing { skill, ..Standing::default() }));
    let mut standings = BTreeMap::from_iter(judged);
    for case in cases {
        let mut scores = engine.scores(&case.query);
        let own = std::mem::take(&mut scores[case.skill]);
        let rank = (own > 0.0).then(|| 1 + scores.iter().filter(|&&other| other >= own).count());
        let is_in_top = rank.is_some_and(|rank| rank <= top);
        let standing = standings.entry(case.skill).or_default();
        standing.queries += 1;
        standing.top += usize::from(is_in_top);
        if rank == Some(1) {
            standing.first += 1;
        } else {
            standing.misses.push(Miss { case, rank, is_in_top, rival: best(&scores) });
        }
    }
    let mut advisor =
        suggestions::Advisor::new(engine, cases.iter().map(|case| (case.skill, &case.query)));
    for standing in standings.values_mut().filter(|standing| !standing.misses.is_empty()) {
        let missed = standing.misses.iter().map(|miss| &miss.case.query);
        standing.suggested_tags = advisor.tags(standing.skill, missed);
    }
    standings.into_values().collect()
}

/// The first of the highest.
fn best(scores: &[f32]) -> Option<usize> {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    scores.iter().position(|&score| score == highest && score > 0.0)
}
