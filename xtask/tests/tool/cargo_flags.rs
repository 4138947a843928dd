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
    elsewhere.arg(&scratch.target).env("CARGO_TARGET_DIR", "unused");
    Run::of(&mut elsewhere, "").exits(0);
    assert!(!scratch.path("unused").exists());
}

#[test]
fn a_build_script_is_refused_unless_its_build_is_another() {
    let tool = env!("CARGO_BIN_EXE_cargo-a2a-card");
    let script = format!(
        r#"fn main() {{
            let status = std::process::Command::new({tool:?}).arg("card").status().unwrap();
            assert!(status.success(), "the tool ended with {{}}", status.code().unwrap());
        }}"#
    );
    let own = Scratch::library("self-building", &agent("Desk", ""));
    let run = own.write("build.rs", &script).cargo("build").exits(101);
    run.says("cannot run from a build script").says("the tool ended with 2");

    // Another package's script, under a cargo that has locked another folder.
    std::fs::remove_file(own.path("build.rs")).unwrap();
    let site = Scratch::new();
    let in_agent = format!(".current_dir({:?}).status()", own.path(""));
    site.write("build.rs", edited(&script, ".status()", &in_agent)).write("src/lib.rs", "");
    site.write("Cargo.toml", "[package]\nname = 'site'\nedition = '2024'");
    site.cargo("build").exits(101).says("cannot run from a build script");
    site.cargo("build --target-dir elsewhere").exits(0);
    assert_eq!(own.json("agent-card.json")["name"], "Desk");

    // As `cargo run` starts an xtask whose own script passes these on.
    let mut xtask = own.tool("--check");
    xtask.env("OUT_DIR", &own.target).env("TARGET", "any").env("HOST", "any");
    Run::of(&mut xtask, "").exits(0);
}

#[test]
fn the_manuals_recipe_holds_the_lock_file() {
    let manual = include_str!("../../../docs/ci.md");
    let recipe = manual.lines().find_map(|line| line.trim().strip_prefix("run: cargo ")).unwrap();

    // An xtask that hands over to the tool, which spares building that again.
    let scratch = Scratch::library("held", &agent("Desk", ""));
    scratch.card("init").exits(0);
    let tool = env!("CARGO_BIN_EXE_cargo-a2a-card");
    let main = format!(
        "fn main() {{
            let status = std::process::Command::new({tool:?}).args(std::env::args().skip(1)).status();
            std::process::exit(status.unwrap().code().unwrap())
        }}"
    );
    let manifest = "[package]\nname = 'xtask'\nedition = '2024'";
    scratch.write("xtask/Cargo.toml", manifest).write("xtask/src/main.rs", main);
    scratch.cargo("xtask card").exits(0);
    scratch.cargo(recipe).exits(0).says("Fresh agent-card.json");

    let stale = edited(&scratch.read("Cargo.lock"), "3.1.4", "3.1.3");
    scratch.write("Cargo.lock", &stale).cargo(recipe).exits(101).says("--locked was passed");
    assert_eq!(scratch.read("Cargo.lock"), stale);
}
