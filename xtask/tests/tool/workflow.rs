//! Runs the workflow of `docs/ci.md` as it is written, on changes that a pull request may bring.

use std::fs;

use serde_json::Value;

use crate::support::{Run, Scratch, TIDES, agent, edited, with};

const PAGE: &str = include_str!("../../../docs/ci.md");
const DESK: &str = "agents/desk/src/lib.rs";
const SOURCE: &str = r#"
/// Helps.
#[a2a_card::manifest(
    name = "Desk",
    version = "1.0.0",
    interface(url = "https://desk.example/rpc"),
    security_scheme(name = "staff", http(scheme = "Bearer")),
)]
pub mod desk {
    /// Tracks a parcel.
    #[a2a_card::skill(tags = ["parcels"])]
    pub fn track() {}
    /// Refunds a parcel.
    #[a2a_card::skill(tags = ["refunds"], extended, security("staff" = []))]
    pub fn refund() {}
    /// Audits the depot.
    #[a2a_card::skill(extended, tags = ["audits"])]
    pub fn audit() {}
}"#;

/// A workspace of two agents, as the base branch has it.
struct Repository(Scratch);

impl Repository {
    fn new(prefix: &str) -> Self {
        let scratch = Scratch::new();
        scratch.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['agents/*']").lock();
        scratch.package("agents/desk", &format!("{prefix}-desk"), "").write(DESK, SOURCE);
        scratch.package("agents/gate", &format!("{prefix}-gate"), "");
        scratch.write("agents/gate/src/lib.rs", agent("Gate", "")).card("").exits(0);
        let repository = Self(scratch);
        repository.git("init").merge();
        repository
    }

    /// Makes what is there the base branch.
    fn merge(&self) -> &Self {
        self.git("add --all").git("commit --no-gpg-sign --message merged");
        self.git("update-ref refs/remotes/origin/main HEAD")
    }

    fn git(&self, arguments: &str) -> &Self {
        let mut git = self.0.command("git", "-c user.name=test -c user.email=test@example.com");
        Run::of(git.args(arguments.split(' ')), "").exits(0);
        self
    }

    /// The first step that fails, or else the last. The tool under test stands in for the xtask.
    fn run_workflow(&self) -> Run {
        let workflow = PAGE.split("```").nth(1).unwrap();
        let tool = format!("{:?} card", env!("CARGO_BIN_EXE_cargo-a2a-card"));
        let mut last = None::<Run>;
        for step in workflow.lines().filter_map(|line| line.trim().strip_prefix("run: ")) {
            if last.as_ref().is_none_or(|run| run.code == 0) {
                let (_, arguments) = step.split_once("xtask card").unwrap();
                let mut shell = self.0.command("sh", "-c");
                shell.arg(format!("{tool}{arguments}")).env("GITHUB_BASE_REF", "main");
                last = Some(Run::of(&mut shell, ""));
            }
        }
        last.unwrap()
    }

    /// The workflow, once the author has changed the desk and written the cards.
    fn with_desk(&self, source: &str) -> Run {
        self.0.write(DESK, source).card("").exits(0);
        self.run_workflow()
    }
}

#[test]
fn it_fails_when_a_skill_is_guarded_or_hidden_less() {
    let repository = Repository::new("guarding");
    repository.run_workflow().exits(0);
    let unguarded = edited(SOURCE, r#", security("staff" = [])"#, "");
    repository.0.write(DESK, &unguarded);
    let stale = repository.run_workflow().exits(1).says("agent-card.extended.json differs").err;
    let (_, advice) = stale.rsplit_once("run `cargo xtask card").unwrap();
    repository.0.card(advice.split('`').next().unwrap()).exits(0);
    let run = repository.with_desk(&unguarded).exits(1).says("agent-card.extended.json:\n");
    run.says("weaker  skill `refund`: security now accepts anonymous access");

    let one_public = edited(SOURCE, "(extended, ", "(");
    let all_public = edited(&one_public, "extended, ", "");
    for source in [one_public, all_public] {
        let run = repository.with_desk(&edited(&source, "1.0.0", "2.0.0")).exits(1);
        run.says("weaker  skill `audit` was only on the extended card");
    }
    let renamed = edited(&edited(SOURCE, "(extended, ", "("), "fn audit", "fn inspect");
    let rewritten = edited(&edited(&renamed, "1.0.0", "2.0.0"), "Audits the depot", "Inspects");
    repository.with_desk(&rewritten).exits(1).says("may replace the extended skill `audit`");

    let refund =
        "/// Refunds a parcel.\n#[a2a_card::skill(tags = [\"refunds\"])]\npub fn refund() {}\n";
    repository.0.write("agents/gate/src/lib.rs", agent("Gate", refund));
    let without =
        edited(&edited(SOURCE, "1.0.0", "2.0.0"), "/// Refunds", "#[cfg(any())]\n/// Refunds");
    repository
        .with_desk(&without)
        .exits(1)
        .says("may replace the extended skill `refund` of `Desk`");
    let still_hidden = agent("Gate", &edited(refund, "tags", "extended, tags"));
    repository.0.write("agents/gate/src/lib.rs", still_hidden).card("").exits(0);
    let run = repository.0.card("diff --since origin/main --weaker").exits(1);
    run.says("may replace the guarded skill `refund` of `Desk`");
}

#[test]
fn it_fails_on_a_warning_and_on_a_break_without_a_major_version() {
    let repository = Repository::new("breaking");
    let described = repository.with_desk(&edited(SOURCE, "Helps.", "Helps more.")).exits(0);
    assert_eq!(described.out.matches("`description` changed").count(), 1, "{}", described.out);
    let run = repository.with_desk(&edited(SOURCE, "Audits the depot.", "TODO")).exits(1);
    run.says(&format!("::warning file={DESK},line=17,title=placeholder::"));

    let examples = r#"["parcels"], examples = ["Has it shipped?", "Any news of my order?"]"#;
    repository.with_desk(&edited(SOURCE, r#"["parcels"]"#, examples)).exits(1).says("hard-to-find");

    let fewer = edited(SOURCE, "/// Audits", "#[cfg(any())]\n/// Audits");
    repository.with_desk(&fewer).exits(1).says("breaking  skill `audit` removed");
    repository.with_desk(&edited(&fewer, "1.0.0", "2.0.0")).exits(0);
}

#[test]
fn it_follows_a_card_that_moves_and_misses_one_that_is_gone() {
    let repository = Repository::new("moving");
    let Repository(scratch) = &repository;
    let card = scratch.read("agents/gate/agent-card.json");
    scratch
        .write("staging.json", &card)
        .write("docs/agent-card.json", edited(&card, "Gate", "Partner"));
    repository.merge().git("rm -r staging.json docs").run_workflow().exits(0);

    repository.git("mv agents/gate agents/door");
    let with_out = |name| {
        let manifest = scratch.read("agents/door/Cargo.toml");
        let start = manifest.split("[package.metadata").next().unwrap();
        let table = format!("[package.metadata.a2a-card]\nout = '../../site/{name}.json'");
        scratch.write("agents/door/Cargo.toml", format!("{start}{table}"));
    };
    with_out("gate");
    fs::remove_file(scratch.path("agents/door/agent-card.json")).unwrap();
    scratch.write("agents/door/src/lib.rs", agent("Door", ""));
    repository.with_desk(SOURCE).exits(0).says("`name` changed from `Gate` to `Door`");

    repository.merge();
    with_out("door");
    repository.with_desk(SOURCE).exits(1).says("site/gate.json is left over");
    fs::remove_file(scratch.path("site/gate.json")).unwrap();
    repository.run_workflow().exits(0);

    // Its package and its card stay, but nothing checks them any more.
    repository.merge();
    scratch.write("Cargo.toml", edited(&scratch.read("Cargo.toml"), "agents/*", "agents/desk"));
    let run =
        repository.with_desk(SOURCE).exits(1).says("site/door.json:\nbreaking  the card is gone");
    run.says("these cards fail against origin/main: site/door.json");
}

#[test]
fn since_follows_a_workspace_into_a_folder() {
    let repository = Repository::new("nesting");
    repository.0.write(DESK, edited(SOURCE, r#", security("staff" = [])"#, "")).card("").exits(0);
    fs::create_dir(repository.0.path("rust")).unwrap();
    repository.git("mv Cargo.toml Cargo.lock agents rust");
    let run =
        repository.0.card("diff --since origin/main --weaker --manifest-path rust/Cargo.toml");
    run.exits(1).says("weaker  skill `refund`").never_says("is new");
}

#[test]
fn since_names_what_it_lacks() {
    let scratch = Scratch::library("unversioned", "");
    scratch.card("diff --since HEAD").exits(2).says("needs a git repository");
    let repository = Repository(scratch);
    repository.git("init").git("add --all").git("commit --no-gpg-sign --message base");
    repository.0.card("diff --since origin/main").exits(2).says("fetch-depth: 0");
    repository.0.card("diff --since HEAD").exits(1).says("error[no-card]");
    repository.0.card("diff --since HEAD a.json").exits(2).says("cannot be used with");
}

#[cfg(unix)]
#[test]
fn since_loses_no_card_to_a_link_or_to_a_neighbour() {
    let repository = Repository(Scratch::library("linked", ""));
    let Repository(scratch) = &repository;
    scratch.append("Cargo.toml", "[package.metadata.a2a-card]\nout = 'public/card.json'");
    std::os::unix::fs::symlink("site", scratch.path("public")).unwrap();
    let named = |name| edited(TIDES, "Tide Tables", name);
    scratch.write("site/day.card.json", named("Day")).write("site/night.card.json", named("Night"));
    scratch.write("agent-card.extended.json", named("Staff"));
    repository.git("init").merge();
    let since = || scratch.card("diff --since HEAD --breaking --semver --weaker");
    since().exits(0).never_says("is new");

    for (path, name) in [("site/day.card.json", "Day"), ("agent-card.extended.json", "Staff")] {
        scratch.write(path, with(&named(name), "/securityRequirements", Value::Null));
        since().exits(1).says(&format!("fail against HEAD: {path}\n"));
        scratch.write(path, named(name));
    }
    fs::remove_file(scratch.path("site/night.card.json")).unwrap();
    scratch.write("site/dusk.card.json", edited(&named("Dusk"), "2.0.0", "3.0.0"));
    since().exits(1).says("site/night.card.json:\nbreaking  the card is gone");
}
