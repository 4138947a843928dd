//! A valid agent gives the same card however its white space and comments are changed.

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::project::{CASES, check, folder, rendered};

const AGENT: &str = include_str!("../valid/agent.rs");
const RANDOM_LAYOUTS: usize = 24;

const GAPS: &[&str] = &[
    " ",
    "\t",
    "\n",
    "\r\n",
    "\n    ",
    "\n\n            ",
    " // one fn for each {\n",
    "\n// impl Sums {\n  ",
    " // mod sums { \"\n\t",
    " /* } */ ",
    "/* impl Other for Sums { /* fn ' */ */",
    " /* é\n trait Sums {\n*/ ",
];

/// Compared in const evaluation, so that no case is linked.
const MAIN: &str = "
const fn is_same(one: &str, other: &str) -> bool {
    let (mut one, mut other) = (one.as_bytes(), other.as_bytes());
    while let ([a, ones @ ..], [b, others @ ..]) = (one, other) {
        if *a != *b { return false; }
        (one, other) = (ones, others);
    }
    one.is_empty() && other.is_empty()
}
const _: () = assert!(written::Sums::CARD.skills().len() == 14);
fn main() {}
";

/// The parts of `source` that any gap may go between. Its strings have no spaces or delimiters.
fn pieces(source: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    for line in source.lines().map(str::trim).filter(|line| !line.starts_with("//!")) {
        if line.starts_with("///") {
            pieces.push(format!("{line}\n"));
            continue;
        }
        let mut spaced = line.to_owned();
        for mark in ["(", ")", "[", "]", "{", "}", ",", ";", "::", "!"] {
            spaced = spaced.replace(mark, &format!(" {mark} "));
        }
        pieces.extend(spaced.split_whitespace().map(String::from));
    }
    pieces
}

#[test]
fn white_space_and_comments_do_not_change_a_card() {
    let pieces = pieces(AGENT);
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() };
    let mut runner = TestRunner::new(config);
    let gaps = prop::collection::vec(select(GAPS), pieces.len());
    let random = (0..RANDOM_LAYOUTS).map(|_| gaps.new_tree(&mut runner).unwrap().current());
    let uniform = GAPS.iter().map(|gap| vec![*gap; pieces.len()]);

    let folder = folder("layouts");
    fs::write(folder.join("written.rs"), AGENT).unwrap();
    let mut main = format!("#![allow(dead_code)]\nmod written;\n{MAIN}");
    for (index, gaps) in uniform.chain(random).enumerate() {
        let source: String =
            pieces.iter().zip(gaps).flat_map(|(piece, gap)| [piece, gap]).collect();
        fs::write(folder.join(format!("layout{index}.rs")), source).unwrap();
        let cards = format!("layout{index}::Sums::CARD.json(), written::Sums::CARD.json()");
        main += &format!("mod layout{index};\nconst _: () = assert!(is_same({cards}));\n");
    }
    fs::write(folder.join("main.rs"), main).unwrap();
    assert_compiles("layouts", 2024, &folder.join("main.rs"));
}

#[test]
fn agents_of_older_editions_compile() {
    for edition in [2015, 2018] {
        let program = Path::new(CASES).join(format!("valid/edition_{edition}.rs"));
        assert_compiles("edition", edition, &program);
    }
}

fn assert_compiles(name: &str, edition: u16, program: &Path) {
    let checked = check(name, edition, &[program.to_owned()]);
    let errors: String = checked.messages.iter().map(rendered).collect();
    assert!(checked.is_success, "{errors}");
}
