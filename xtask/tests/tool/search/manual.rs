//! Follows the first part of `docs/finding.md`.

use crate::support::{Run, Scratch, edited};

const PAGE: &str = include_str!("../../../../docs/finding.md");

/// Runs a block's command, which must print the rest of the block.
fn run(scratch: &Scratch, block: &str) -> Run {
    let (line, output) = block.split_once('\n').unwrap();
    let tool = format!("{:?} card", env!("CARGO_BIN_EXE_cargo-a2a-card"));
    let run =
        Run::of(scratch.command("sh", "-c").arg(edited(line, "$ cargo xtask card", &tool)), "");
    assert_eq!(run.out, output, "{}", run.err);
    run
}

#[test]
fn the_skill_is_not_found_and_then_is() {
    let blocks = PAGE.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap().1);
    let [source, search, queries, before, mended, after, ..] = Vec::from_iter(blocks)[..] else {
        panic!("the page has too few blocks");
    };
    let scratch = Scratch::library("finding", source);
    run(&scratch, search).exits(0);
    run(scratch.write("queries.csv", queries), before).exits(1);
    let careless =
        "    /// Reverses a transaction.\n    #[a2a_card::skill(tags = [\"transactions\"])]\n";
    run(scratch.write("src/lib.rs", edited(source, careless, mended)), after).exits(0);
}
