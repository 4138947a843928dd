//! The text of a new xtask.

use toml_edit::InlineTable;

use super::source::TOOL;

/// Quiet, or cargo would print the command line, with any `--header` in it.
pub const ALIAS: &str = "run --quiet --package xtask --";
pub const MAIN: &str = "fn main() -> std::process::ExitCode {\n    a2a_card_xtask::main()\n}\n";

pub fn manifest(dependency: &InlineTable) -> String {
    let mut dependency = dependency.clone();
    dependency.insert("default-features", false.into());
    format!(
        "[package]\nname = \"xtask\"\nversion = \"0.0.0\"\nedition = \"2021\"\npublish = false\n\n\
         [features]\n# `cargo xtask card` builds this when a command first needs it.\n\
         full = [\"{TOOL}/full\"]\n\n\
         [dependencies]\n{TOOL} = {dependency}\n"
    )
}

/// For a workspace whose xtask is the user's own.
pub fn instructions(dependency: &InlineTable, has_alias: bool) -> String {
    let mut text = format!(
        "This workspace has an xtask, so nothing was changed. Add to its Cargo.toml:\n\n    \
         [dependencies]\n    {TOOL} = {dependency}\n\n\
         Add to its clap subcommands, and to the `match` that runs them:\n\n    \
         Card(a2a_card_xtask::CardCommand),\n\n    \
         Command::Card(card) => return card.run(),\n\n\
         If it does not use clap, call this when its first argument is `card`:\n\n    \
         a2a_card_xtask::main()\n\n\
         Both give a `std::process::ExitCode`.\n"
    );
    if !has_alias {
        text += &format!("\nAdd to .cargo/config.toml:\n\n    [alias]\n    xtask = \"{ALIAS}\"\n");
    }
    text
}
