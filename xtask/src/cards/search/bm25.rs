//! Scores documents by their words, with BM25 as Lucene has it.

use std::collections::BTreeSet;

use super::words::Term;

/// How soon the repeats of a word stop counting.
const K1: f32 = 1.2;
/// How much a long document is marked down.
const B: f32 = 0.75;

#[derive(Default)]
pub struct Index {
    /// For each term, the documents that have it, in order.
    postings: Vec<Vec<Posting>>,
    lengths: Vec<usize>,
    total_length: usize,
}

#[derive(Clone, Copy)]
struct Posting {
    document: usize,
    count: f32,
}

/// Words to score one document without, as if they had never been indexed.
#[derive(Default)]
pub struct LeftOut {
    pub document: usize,
    /// In order, with repeats.
    pub terms: Vec<Term>,
    /// How many times the document has all of them.
    pub copies: usize,
}

impl Index {
    pub fn add(&mut self, terms: impl IntoIterator<Item = Term>) {
        let (document, mut length) = (self.lengths.len(), 0);
        for term in terms {
            self.postings.resize_with(self.postings.len().max(term + 1), Vec::new);
            match self.postings[term].last_mut().filter(|last| last.document == document) {
                Some(posting) => posting.count += 1.0,
                None => self.postings[term].push(Posting { document, count: 1.0 }),
            }
            length += 1;
        }
        self.lengths.push(length);
        self.total_length += length;
    }

    /// One for each document, which is 0 if it has no word of the query.
    pub fn scores(&self, query: &BTreeSet<Term>, left_out: &LeftOut) -> Vec<f32> {
        let documents = self.lengths.len() as f32;
        let shortened_by = left_out.terms.len() * left_out.copies;
        let usual_length = (self.total_length - shortened_by) as f32 / documents;
        let (floor, slope) = (K1 * (1.0 - B), K1 * B / usual_length);
        let mut scores = vec![0.0; self.lengths.len()];
        for &term in query {
            let postings = self.postings.get(term).map_or(&[][..], Vec::as_slice);
            let own = postings.binary_search_by_key(&left_out.document, |it| it.document).ok();
            let own_count = own.map(|at| postings[at].count - left_out.count(term) as f32);
            let having = (postings.len() - usize::from(own_count == Some(0.0))) as f32;
            let rarity = (1.0 + (documents - having + 0.5) / (having + 0.5)).ln();
            for &Posting { document, mut count } in postings {
                let mut length = self.lengths[document];
                if document == left_out.document {
                    (count, length) = (own_count.unwrap_or(count), length - shortened_by);
                }
                if count > 0.0 {
                    scores[document] += rarity * count / (count + floor + slope * length as f32);
                }
            }
        }
        scores
    }
}

impl LeftOut {
    fn count(&self, term: Term) -> usize {
        let below = self.terms.partition_point(|&other| other < term);
        self.terms[below..].iter().take_while(|&&other| other == term).count() * self.copies
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn index(documents: &[Vec<Term>]) -> Index {
        let mut index = Index::default();
        documents.iter().for_each(|terms| index.add(terms.iter().copied()));
        index
    }

    #[test]
    fn a_score_is_as_the_formula_gives_it() {
        let scores = index(&[vec![0, 0, 1], vec![1]]).scores(&[0].into(), &LeftOut::default());
        // One document of two has the word, twice, and is 1.5 times the usual length.
        let expected = 2_f32.ln() * 2.0 / (2.0 + 1.2 * (0.25 + 0.75 * 1.5));
        assert!((scores[0] - expected).abs() < 1e-6 && scores[1] == 0.0, "{scores:?}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn leaving_words_out_is_as_never_indexing_them(
            documents in vec(vec(0..8_usize, 0..6), 2..5),
            mut terms in vec(0..8_usize, 1..4),
            copies in 1..3_usize,
        ) {
            terms.sort_unstable();
            let query = BTreeSet::from_iter(terms.iter().copied().chain([0]));
            let mut longer = documents.clone();
            longer[1].extend(terms.repeat(copies));
            prop_assert_eq!(
                index(&longer).scores(&query, &LeftOut { document: 1, terms, copies }),
                index(&documents).scores(&query, &LeftOut::default())
            );
        }
    }
}
