//! Compile errors. In each file of `ui/`, `//~ RULE` marks a line that must fail for that rule.
//! `ui/broken/` has agents that are each broken as people break the attributes of other crates.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Run with `TRYBUILD=overwrite` to renew the `.stderr` files.
#[rustversion::attr(not(stable(1.95)), ignore = "the .stderr files hold Rust 1.95's wording")]
#[test]
fn errors_read_as_recorded() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/*.rs");
    cases.compile_fail("tests/ui/broken/*.rs");
    cases.compile_fail("tests/ui/dispatch/*.rs");
}

/// These need the feature `server`, which takes minutes to check, so only their record is read.
#[test]
fn each_handler_that_cannot_be_called_gives_one_error_with_a_fix() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui/dispatch"));
    let records = folder.unwrap().map(|entry| entry.unwrap().path().with_extension("stderr"));
    let texts: Vec<_> = records.map(|record| fs::read_to_string(record).unwrap()).collect();
    assert!(!texts.is_empty());
    for text in texts {
        assert_eq!(text.lines().filter(|line| line.starts_with("error")).count(), 1, "{text}");
        assert!(["[handler-signature]", "[missing-dispatch]"].iter().any(|id| text.contains(id)));
        assert!(text.contains("help: ") && !text.contains("_SKILL"), "{text}");
    }
}

/// Holds on any toolchain: each mistake gives one error, on its line, for its own rule,
/// and names nothing that the macros wrote.
#[test]
fn each_mistake_gives_one_error_for_its_rule() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["tests/ui", "tests/ui/broken"].map(|folder| fs::read_dir(root.join(folder)));
    let files = entries.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "rs")).collect();
    assert!(!cases.is_empty());
    let messages = check(root, &cases);
    for case in &cases {
        let mut expected = Vec::new();
        for (line, text) in (1..).zip(fs::read_to_string(case).unwrap().lines()) {
            let rules = text.split_once("//~").map_or("", |(_, rules)| rules);
            expected.extend(rules.split_whitespace().map(|rule| (line, rule.to_owned())));
        }
        let is_of_case = |message: &&Value| message["target"]["src_path"] == case.to_str().unwrap();
        let mut actual: Vec<_> = messages.iter().filter(is_of_case).filter_map(error).collect();
        expected.sort();
        actual.sort();
        assert!(!expected.is_empty(), "{} marks no error", case.display());
        assert_eq!(actual, expected, "in {}", case.display());
        if !case.ends_with("left_to_rustc.rs") {
            for message in messages.iter().filter(is_of_case).filter(|it| error(it).is_some()) {
                let text = message["message"]["rendered"].as_str().unwrap();
                let hidden = ["_SKILL", "__A2A", "__a2a", "__private"];
                assert!(!hidden.iter().any(|name| text.contains(name)), "a hidden name in {text}");
            }
        }
    }
}

/// Cargo's messages from a `cargo check` of every case.
fn check(root: &Path, cases: &[PathBuf]) -> Vec<Value> {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui");
    fs::create_dir_all(&project).unwrap();
    let mut manifest = format!(
        "[workspace]\n[package]\nname = 'ui'\nedition = '2024'\n\
         [dependencies]\na2a-card.path = {root:?}\n"
    );
    for case in cases {
        manifest += &format!("[[bin]]\nname = {:?}\npath = {case:?}\n", case.file_stem().unwrap());
    }
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    fs::copy(root.join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--keep-going",
            "--message-format=json",
            "--target-dir=target",
        ])
        .current_dir(project)
        .output()
        .unwrap();
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    // Cargo shows a person each text once, but passes on an incremental build's repeats as JSON.
    let mut shown = HashSet::new();
    let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages.filter(|message| shown.insert(message["message"]["rendered"].to_string())).collect()
}

/// An error's line, and its rule or else rustc's code for it.
fn error(message: &Value) -> Option<(u64, String)> {
    let diagnostic =
        Some(&message["message"]).filter(|diagnostic| diagnostic["level"] == "error")?;
    let span = diagnostic["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
    // Older compilers put a const panic's text in the label.
    let text =
        format!("{} {}", diagnostic["message"].as_str()?, span["label"].as_str().unwrap_or(""));
    let rule = text.split_once("]\nhelp: ").and_then(|(start, _)| start.rsplit_once('['));
    let rule = rule.map(|(_, rule)| rule).or(diagnostic["code"]["code"].as_str());
    let mut written = span;
    while written["expansion"]["macro_decl_name"]
        .as_str()
        .is_some_and(|name| name.contains("panic"))
    {
        written = &written["expansion"]["span"];
    }
    Some((written["line_start"].as_u64()?, rule.unwrap_or("syntax").to_owned()))
}
