//! The check that holds on any toolchain: `//~ RULE` marks a line that must fail for that rule, or
//! with that code of rustc's.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::project::{CASES, check, rendered};

#[test]
fn each_mistake_gives_one_error_on_its_line_for_its_rule() {
    let folders = ["", "broken", "dispatch"].map(|folder| Path::new(CASES).join(folder));
    let files = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|end| end == "rs"));
    let messages = check("errors", 2024, &paths).messages;

    let mut faults = String::new();
    for path in &paths {
        let mut expected = Vec::new();
        for (line, text) in (1..).zip(fs::read_to_string(path).unwrap().lines()) {
            let rules = text.split_once("//~").map_or("", |(_, rules)| rules);
            expected.extend(rules.split_whitespace().map(|rule| (line, rule.to_owned())));
        }
        let own = messages.iter().filter(|it| it["target"]["src_path"] == path.to_str().unwrap());
        let mut actual: Vec<_> = own.filter_map(error).collect();
        expected.sort();
        actual.sort();
        if expected.is_empty() || actual != expected {
            faults += &format!("{} marks {expected:?} but gives {actual:?}\n", path.display());
        }
    }
    assert!(!paths.is_empty() && faults.is_empty(), "{faults}");
    for text in messages.iter().map(rendered) {
        let names_hidden_item = ["__A2A", "__a2a", "__private"].iter().any(|it| text.contains(it));
        assert!(!names_hidden_item, "{text}");
    }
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
