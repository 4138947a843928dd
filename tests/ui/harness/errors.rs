//! Holds each failing program to its `//~` marks and to its `.stderr` file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;

use crate::project::{ROOT, check, rendered};

struct Case {
    path: PathBuf,
    messages: Vec<Value>,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut paths = Vec::new();
    for folder in ["tests/ui", "tests/ui/broken", "tests/ui/dispatch"] {
        let files =
            fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|it| it.unwrap().path());
        let earlier = paths.len();
        paths.extend(files.filter(|path| path.extension().is_some_and(|end| end == "rs")));
        assert!(paths.len() > earlier, "{folder} has no cases");
    }
    paths.sort();
    let messages = check("errors", 2024, &paths).messages;
    let case = |path: PathBuf| {
        let is_own = |message: &&Value| message["target"]["src_path"] == path.to_str().unwrap();
        Case { messages: messages.iter().filter(is_own).cloned().collect(), path }
    };
    paths.into_iter().map(case).collect()
});

/// Holds on any toolchain.
#[test]
fn each_mistake_gives_one_error_on_its_line_for_its_rule() {
    let mut faults = String::new();
    for Case { path, messages } in CASES.iter() {
        let mut expected = Vec::new();
        for (line, text) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
            let rules = text.split_once("//~").map_or("", |(_, rules)| rules);
            expected.extend(rules.split_whitespace().map(|rule| (line, rule.to_owned())));
        }
        let mut actual: Vec<_> = messages.iter().filter_map(error).collect();
        expected.sort();
        actual.sort();
        if expected.is_empty() || actual != expected {
            faults += &format!("{} marks {expected:?} but gives {actual:?}\n", path.display());
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn no_error_names_a_hidden_item() {
    for message in CASES.iter().flat_map(|case| &case.messages) {
        let text = rendered(message);
        assert!(!["__A2A", "__a2a", "__private"].iter().any(|name| text.contains(name)), "{text}");
    }
}

/// Run with `UPDATE_UI=1` to renew the `.stderr` files.
#[rustversion::attr(not(stable(1.95)), ignore = "the .stderr files hold Rust 1.95's wording")]
#[test]
fn errors_read_as_recorded() {
    for Case { path, messages } in CASES.iter() {
        let texts: Vec<_> = messages.iter().map(|it| portable(rendered(it))).collect();
        let (record, text) = (path.with_extension("stderr"), texts.join("\n"));
        if env::var_os("UPDATE_UI").is_some() {
            fs::write(&record, &text).unwrap();
        }
        let recorded = fs::read_to_string(&record).unwrap();
        assert!(recorded == text, "{} differs from:\n{text}", record.display());
    }
}

/// An error without this machine's paths, and without the notes that quote other crates, which
/// change with those crates.
fn portable(error: &str) -> String {
    let error = error.replace(&format!("{ROOT}/"), "");
    let mut parts = vec![String::new()];
    for line in error.trim_end().lines() {
        if line.starts_with("note: ") || line.starts_with("help: ") {
            parts.push(String::new());
        }
        *parts.last_mut().unwrap() += &format!("{line}\n");
    }
    let is_foreign = |line: &str| line.contains("--> ") && !line.contains("--> tests/ui/");
    parts.retain(|part| !part.lines().any(is_foreign));
    parts.concat()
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
    // From inside a macro of the standard library, out to its call.
    let mut written = span;
    while written["file_name"] != message["target"]["src_path"] && !written["expansion"].is_null() {
        written = &written["expansion"]["span"];
    }
    Some((written["line_start"].as_u64()?, rule.unwrap_or("uncoded").to_owned()))
}
