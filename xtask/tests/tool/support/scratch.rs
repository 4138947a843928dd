//! A folder of one test's own, and commands that run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{parsed, repository};

/// Outside the checkout, so that neither its workspace nor its cargo alias applies.
pub struct Scratch {
    folder: TempDir,
    /// Where cargo puts finished programs.
    pub target: PathBuf,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// An agent of this name as a module, with one skill and whatever `more` adds.
pub fn agent(name: &str, more: &str) -> String {
    format!(
        "/// Helps.\n\
         #[a2a_card::manifest(name = {name:?}, interface(url = \"https://a.example/rpc\"))]\n\
         pub mod {} {{\n\
         /// Greets.\n\
         #[a2a_card::skill(tags = [\"hello\"])]\n\
         pub fn greet() {{}}\n{more}}}\n",
        name.to_lowercase().replace(' ', "_"),
    )
}

fn shared_builds() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch")
}

impl Scratch {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), target: shared_builds() }
    }

    /// For a test whose programs have the same names as another's, such as `xtask`. Cargo runs or
    /// installs a program after it has unlocked the folder, when another test could replace it.
    pub fn with_own_target() -> Self {
        let folder = TempDir::new().unwrap();
        Self { target: folder.path().join("target"), folder }
    }

    /// A library package. All share their builds, so each needs a name of its own.
    pub fn library(name: &str, source: &str) -> Self {
        let scratch = Self::new();
        scratch.package(".", name, "").write("src/lib.rs", source).lock();
        scratch
    }

    /// Writes a manifest that depends on a2a-card. `more` starts inside `[dependencies]`.
    pub fn package(&self, folder: &str, name: &str, more: &str) -> &Self {
        let manifest = format!(
            "[package]\nname = '{name}'\nversion = '3.1.4'\nedition = '2024'\n\
             [dependencies]\na2a-card.path = {:?}\n{more}",
            repository()
        );
        self.write(&format!("{folder}/Cargo.toml"), manifest)
    }

    /// Pins the versions that this repository has downloaded already.
    pub fn lock(&self) -> &Self {
        self.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn append(&self, name: &str, text: &str) -> &Self {
        self.write(name, self.read(name) + text)
    }

    pub fn make_read_only(&self, name: &str) -> &Self {
        let mut permissions = self.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(self.path(name), permissions).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        parsed(&self.read(name))
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("CARGO_TARGET_DIR", &self.target).env("CARGO_NET_OFFLINE", "true");
        if self.target != shared_builds() {
            command.env("CARGO_BUILD_BUILD_DIR", shared_builds());
        }
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_TERM_COLOR", "never");
        command.env("NO_COLOR", "1");
        command
    }

    pub fn tool(&self, arguments: &str) -> Command {
        let mut tool =
            self.command(env!("CARGO_BIN_EXE_cargo-a2a-card"), &format!("card {arguments}"));
        for name in ["all_proxy", "http_proxy", "https_proxy", "no_proxy"] {
            tool.env_remove(name).env_remove(name.to_uppercase());
        }
        tool
    }

    pub fn card(&self, arguments: &str) -> Run {
        Run::of(&mut self.tool(arguments), "")
    }

    /// Without what `cargo test` says of this package, which would make build scripts run again.
    pub fn as_in_a_shell(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.command(program, arguments);
        for (name, _) in std::env::vars() {
            if name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        Run::of(&mut self.as_in_a_shell(env!("CARGO"), arguments), "")
    }
}

impl Run {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        // The tool may stop reading early.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().expect("the command was killed");
        Self { code, out: text(output.stdout), err: text(output.stderr) }
    }

    /// Runs `card ARGUMENTS -` on `input`.
    pub fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Self {
        Self::of(Scratch::new().tool(arguments).arg("-"), input)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in:\n{}{}", self.out, self.err);
        self
    }

    fn has(&self, text: &str) -> bool {
        self.out.contains(text) || self.err.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        parsed(&self.out)
    }

    /// The rule of each finding of `validate --format json`.
    #[track_caller]
    pub fn rules(&self) -> Vec<String> {
        let rule = |row: &Value| row["rule"].as_str().unwrap().to_owned();
        self.json().as_array().unwrap().iter().map(rule).collect()
    }

    /// The ids of the skills on the card that was printed.
    #[track_caller]
    pub fn skill_ids(&self) -> Vec<String> {
        let id = |skill: &Value| skill["id"].as_str().unwrap().to_owned();
        self.json()["skills"].as_array().unwrap().iter().map(id).collect()
    }
}
