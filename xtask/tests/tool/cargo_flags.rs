//! `card` takes cargo's flags, and keeps out of cargo's way.

use crate::support::{Run, Scratch, agent, edited};

#[test]
fn quiet_and_color_apply_to_cargo_and_to_the_tool() {
    let source = edited(&agent("Desk", ""), "a.example", "localhost");
    let scratch = Scratch::library("hushed", &source);
    let quiet = scratch.card("-q -j 1").exits(0).says("warning[local-url]");
    quiet.never_says("Wrote").never_says("Finished").never_says("\x1b");
    assert_eq!(scratch.card("--quiet --check --allow local-url --jobs -1").exits(0).err, "");
    scratch.card("-v").exits(0).says("Fresh hushed");

    let coloured = scratch.card("--color always").exits(0).err;
    for word in ["Finished", "local-url"] {
        assert!(
            coloured.lines().any(|line| line.contains(word) && line.contains('\x1b')),
            "{word}"
        );
    }
    let mut plain = scratch.tool("--color never");
    plain.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").env("CARGO_TERM_COLOR", "always");
    Run::of(&mut plain, "").exits(0).never_says("\x1b");
    scratch.card("-j 0").exits(2).says("other than 0");
}

#[test]
fn config_target_dir_and_frozen_reach_cargo() {
    let source = edited(&agent("Desk", ""), r#""https://a.example/rpc""#, r#"env!("DESK_URL")"#);
    let scratch = Scratch::library("flagged", &source);
    scratch.card("--frozen").exits(2).says("--frozen was passed");

    scratch.write("more.toml", "env.DESK_URL = 'https://file.example'");
    scratch.card("--config more.toml --out -").exits(0).says("https://file.example");
    let both = "--config more.toml --config env.DESK_URL='https://flag.example' --frozen --out -";
    scratch.card(both).exits(0).says("https://flag.example");
    scratch.card("--config nonsense").exits(2).says("`KEY=VALUE`");

    let mut elsewhere = scratch.tool("--config more.toml --target-dir");
    elsewhere.arg(Scratch::target()).env("CARGO_TARGET_DIR", "unused");
    Run::of(&mut elsewhere, "").exits(0);
    assert!(!scratch.path("unused").exists());
}
