//! `card init`. `adoption` runs the xtask that it makes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Scratch, repository};

const CONFIG: &str = ".cargo/config.toml";

fn package(dependency: &str) -> String {
    format!("[package]\nname = 'desk'\nedition = '2021'\n\n[dependencies]\n{dependency}\n")
}

fn single(dependency: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("Cargo.toml", package(dependency)).write("src/lib.rs", "");
    scratch
}

#[test]
fn the_tool_comes_from_the_librarys_source() {
    let checkout = format!("a2a-card.path = {:?}", repository());
    let beside = format!("path = {:?}", repository().join("xtask"));
    for (library, tool) in [
        (r#"a2a-card = "0.1""#, r#"version = "0.1""#),
        (
            r#"cards = { package = "a2a-card", git = "https://git.example/c", tag = "v1", features = ["sign"] }"#,
            r#"git = "https://git.example/c", tag = "v1""#,
        ),
        (&checkout, &beside),
    ] {
        let scratch = single(library);
        scratch.card("init").exits(0);
        let dependency = format!("a2a-card-xtask = {{ {tool}, default-features = false }}\n");
        assert!(scratch.read("xtask/Cargo.toml").ends_with(&dependency));
        let workspace = "\n[workspace]\nmembers = [\"xtask\"]\n";
        assert_eq!(scratch.read("Cargo.toml"), package(library) + workspace);
    }
    single("").card("init").exits(2).says("no package here depends on `a2a-card`");
}

#[test]
fn comments_and_layout_stay_and_a_second_run_changes_nothing() {
    for newline in ["\n", "\r\n"] {
        let root = |added: &str| {
            let members = format!("members = [\n  'desk', # the agent\n{added}]");
            format!(
                "# Ours.\n[workspace]\n{members}\n\n[workspace.dependencies]\na2a-card   = '0.1'\n"
            )
            .replace('\n', newline)
        };
        let config = "[alias]\nt = 'test' # short\n";
        let scratch = Scratch::new();
        scratch.write("Cargo.toml", root("")).write(CONFIG, config).write("desk/src/lib.rs", "");
        scratch.write("desk/Cargo.toml", package("a2a-card.workspace = true"));
        for verb in ["Wrote", "Fresh"] {
            scratch.card("init --manifest-path desk/Cargo.toml").exits(0).says(verb);
            assert_eq!(scratch.read("Cargo.toml"), root("  \"xtask\",\n"));
            assert_eq!(
                scratch.read(CONFIG),
                format!("{config}xtask = \"run --quiet --package xtask --\"\n")
            );
        }
    }
}

#[test]
fn an_existing_xtask_is_left_alone() {
    for (path, contents) in
        [("xtask/src/main.rs", "// mine"), (CONFIG, "alias.xtask = 'run -p x --'")]
    {
        let scratch = single("a2a-card = '0.1'");
        let run = scratch.write(path, contents).card("init").exits(0).never_says("Wrote");
        run.says("a2a-card-xtask = { version = \"0.1\" }").says("a2a_card_xtask::CardCommand");
        assert_eq!(scratch.read(path), contents);
    }
}

#[test]
fn a_byte_order_mark_and_mixed_line_endings_stay() {
    let manifest = |added: &str| {
        format!(
            "\u{feff}[workspace]\nmembers = [{added}]\r\n[package]\nname = 'desk'\r\n\
             description = '''\r\nOne.\nTwo.'''\n[dependencies]\r\na2a-card = '0.1'"
        )
    };
    let config = "\u{feff}[alias]\nt = 'test'\r\n";
    let scratch = single("");
    scratch.write("Cargo.toml", manifest("")).write(CONFIG, config).card("init").exits(0);
    assert_eq!(scratch.read("Cargo.toml"), manifest("\"xtask\""));
    assert_eq!(
        scratch.read(CONFIG),
        format!("{config}xtask = \"run --quiet --package xtask --\"\r\n")
    );
}

fn add_package(scratch: &Scratch, folder: &str, more: &str) {
    let name = folder.replace('/', "-");
    scratch.write(&format!("{folder}/Cargo.toml"), format!("[package]\nname = '{name}'\n{more}"));
    scratch.write(&format!("{folder}/src/lib.rs"), "");
}

#[track_caller]
fn assert_loads(scratch: &Scratch, folder: &str) {
    let flags = format!("--no-deps --format-version 1 --manifest-path {folder}/Cargo.toml");
    scratch.cargo(&format!("metadata {flags}")).exits(0);
}

/// Every file with its bytes, and every folder.
fn tree(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut entries = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            entries.extend(tree(&path));
        }
        entries.insert(path.clone(), fs::read(path).ok());
    }
    entries
}

#[test]
fn a_glob_of_members_is_kept_off_the_folders_that_are_no_packages() {
    let scratch = Scratch::new();
    scratch.write("Cargo.toml", "[workspace]\nmembers = ['*']\n").write("desk/src/lib.rs", "");
    scratch.write("desk/Cargo.toml", package("a2a-card = '0.1'")).card("init").exits(0);
    assert_eq!(
        scratch.read("Cargo.toml"),
        "[workspace]\nmembers = ['*', \"xtask\"]\nexclude = [\".cargo\", \"target\"]\n"
    );
    assert_loads(scratch.write("target/debug/built", ""), ".");
}

#[test]
fn nested_packages_load_as_before() {
    let scratch = single("a2a-card = '0.1'\nown.path = 'own'\nplain.path = 'plain'");
    add_package(&scratch, "own", "[workspace]");
    add_package(&scratch, "vendor/dep", "");
    scratch.write("vendor/dep/.cargo-checksum.json", "{}").write("broken/Cargo.toml", "[");
    add_package(&scratch, "apart", "[workspace]\nexclude = ['out', '.', '..', 'none']");
    let others = ["apart/out", "plain", "plain/demo", "tools/gen", "tools/gen/inner"];
    others.iter().for_each(|folder| add_package(&scratch, folder, ""));
    scratch.card("init").exits(0);
    let excluded = r#"exclude = ["vendor", "apart", "own", "plain/demo", "tools/gen"]"#;
    assert_eq!(scratch.read("Cargo.toml").lines().last(), Some(excluded));
    for folder in [".", "xtask", "own", "vendor/dep"].iter().chain(&others) {
        assert_loads(&scratch, folder);
    }
}

#[test]
fn everything_is_put_back_when_the_result_would_not_load() {
    // `*/*` takes xtask/src for a package, and `exclude` cannot reach into a member.
    let deep_glob = Scratch::new();
    deep_glob.write("Cargo.toml", "[workspace]\r\nmembers = ['*/*']");
    deep_glob.write("crates/desk/Cargo.toml", package("a2a-card = '0.1'"));
    deep_glob.write("crates/desk/src/lib.rs", "");
    let read_only = single("a2a-card = '0.1'");
    read_only.write(CONFIG, "# Ours.").make_read_only("Cargo.toml");

    for (scratch, cause) in [(deep_glob, "narrow `members`"), (read_only, "is read-only")] {
        let before = tree(&scratch.path(""));
        scratch.card("init").exits(2).says(cause).never_says("Wrote");
        assert_eq!(tree(&scratch.path("")), before);
    }
}
