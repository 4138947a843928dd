//! Checks programs where trybuild cannot: in another edition, or for errors as JSON.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const CASES: &str = env!("CARGO_MANIFEST_DIR");
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub struct Checked {
    pub is_success: bool,
    /// Cargo's, each with one diagnostic.
    pub messages: Vec<Value>,
}

/// The folder of the package `name`.
pub fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui").join(name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Makes each of `programs` a binary of the package `name`. All packages share their dependencies.
pub fn check(name: &str, edition: u16, programs: &[PathBuf]) -> Checked {
    let mut manifest = format!(
        "[workspace]\n[package]\nname = '{name}'\nedition = '{edition}'\n[dependencies]\n\
         a2a-card = {{ path = {ROOT:?}, features = ['server'] }}\ncfg-if = '1'\n"
    );
    for (index, program) in programs.iter().enumerate() {
        manifest += &format!("[[bin]]\nname = 'case{index}'\npath = {program:?}\n");
    }
    let folder = folder(name);
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(Path::new(ROOT).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--keep-going", "--message-format=json"])
        .arg("--target-dir=../target")
        // An incremental build repeats some errors.
        .env("CARGO_INCREMENTAL", "0")
        .current_dir(folder)
        .output()
        .unwrap();
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    let messages = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    // Cargo shows a person each text once, but passes on the repeats as JSON.
    let mut shown = HashSet::new();
    let messages = messages
        .filter(|message| message["message"]["spans"].get(0).is_some())
        .filter(|message| shown.insert(rendered(message).to_owned()));
    Checked { is_success: output.status.success(), messages: messages.collect() }
}

pub fn rendered(message: &Value) -> &str {
    message["message"]["rendered"].as_str().unwrap()
}
