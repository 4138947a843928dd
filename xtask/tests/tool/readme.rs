//! The README shows what its agent really gives.

use crate::support::{Scratch, edited, parsed};

/// The first code block in this language.
fn block(language: &str) -> &'static str {
    let (_, rest) =
        include_str!("../../../README.md").split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_agent_gives_the_card_and_the_error_beside_it() {
    let scratch = Scratch::library("readme", block("rust"));
    assert_eq!(
        scratch.card("--out -").exits(0).never_says("warning").json(),
        parsed(block("json"))
    );

    scratch.write("src/lib.rs", edited(block("rust"), r#"["parcels", "tracking"]"#, "[]"));
    scratch.cargo("build").exits(101).says(block("text"));
}
