//! `card` across packages, features and profiles.

use crate::support::{Run, Scratch, agent, edited};

const SHARED_SKILLS: &str = r#"
/// Searches.
#[a2a_card::skill(tags = ["search"])]
pub fn search() {}
/// Ranks.
#[cfg(feature = "ranking")]
#[a2a_card::skill(tags = ["rank"])]
pub fn rank() {}
pub const LEVEL: &str = if cfg!(feature = "ranking") { "Ranked." } else { "Plain." };"#;

const PRINTS_ITS_CARD: &str = r#"fn main() { println!("{}", in_binary::CARD.json()) }"#;

/// Two binaries that use one library of skills with different features.
fn workspace(prefix: &str) -> Scratch {
    let scratch = Scratch::new();
    let root = "[workspace]\nresolver = '3'\nmembers = ['skills', 'plain', 'ranked']";
    scratch.write("Cargo.toml", root).lock();
    scratch.package("skills", &format!("{prefix}-skills"), "[features]\nranking = []");
    scratch.write("skills/src/lib.rs", SHARED_SKILLS);
    for (name, features) in [("plain", "[]"), ("ranked", "['ranking']")] {
        let more = format!(
            "skills = {{ package = '{prefix}-skills', path = '../skills', features = {features} }}\n\
             [features]\nextra = ['skills/ranking']"
        );
        let source = format!(
            "#[a2a_card::manifest(name = {name:?}, description = skills::LEVEL, \
             interface(url = \"https://a.example\"), \
             skills(skills::search, #[cfg(feature = \"extra\")] skills::rank))]\n\
             pub struct Agent;\nfn main() {{}}\n"
        );
        scratch.package(name, &format!("{prefix}-{name}"), &more);
        scratch.write(&format!("{name}/src/main.rs"), source);
    }
    scratch
}

#[test]
fn each_card_shows_its_own_packages_features() {
    let scratch = workspace("features");
    scratch.card("--workspace").exits(0);
    assert_eq!(scratch.json("plain/agent-card.json")["description"], "Plain.");
    assert_eq!(scratch.json("ranked/agent-card.json")["description"], "Ranked.");
    assert!(!scratch.path("skills/agent-card.json").exists());

    for flags in ["--features extra", "--all-features"] {
        let run = scratch.card(&format!("-p features-plain {flags} --out -")).exits(0);
        assert_eq!(run.skill_ids(), ["search", "rank"]);
    }
    scratch.card("--features extar").exits(2).says("`extar`");
    scratch.card("-p nobody").exits(2).says("features-plain");
    scratch.card("-p features-skills").exits(1).says("error[no-card]");
}

#[test]
fn a_subfolder_selects_the_package_that_cargo_would() {
    let scratch = workspace("subfolder");
    Run::of(scratch.tool("").current_dir(scratch.path("plain/src")), "").exits(0);
    assert!(scratch.path("plain/agent-card.json").exists());
    assert!(!scratch.path("ranked/agent-card.json").exists());
    scratch.card("--manifest-path ranked/Cargo.toml").exits(0).says("Wrote ranked/agent-card.json");
}

#[test]
fn a_duplicate_id_across_crates_names_both_places() {
    let scratch = workspace("clash");
    let source = edited(&scratch.read("plain/src/main.rs"), "skills(", "skills(search, ");
    let own = "/// Also searches.\n#[a2a_card::skill(tags = [\"a\"])]\npub fn search() {}";
    let run = scratch.write("plain/src/main.rs", source + own).cargo("check -p clash-plain");
    run.exits(101).says("`search`: declared at plain/src/main.rs:5 and skills/src/lib.rs:3");
}

#[test]
fn cards_survive_lto_and_strip_in_every_kind_of_artifact() {
    let scratch = Scratch::library("optimised", &agent("In Library", ""));
    let more = "[lib]\ncrate-type = ['rlib', 'cdylib']\n\
                [profile.release]\nlto = 'fat'\nstrip = true\npanic = 'abort'";
    scratch
        .append("Cargo.toml", more)
        .write("src/main.rs", agent("In Binary", "") + PRINTS_ITS_CARD);
    scratch.card("--release").exits(0);
    assert_eq!(scratch.json("in-library.agent-card.json")["name"], "In Library");

    let binary = format!("release/optimised{}", std::env::consts::EXE_SUFFIX);
    let run = Run::of(scratch.tool("extract").arg(scratch.target.join(binary)), "").exits(0);
    assert_eq!(run.out, scratch.read("in-binary.agent-card.json"));

    let unlisted = "/// Lost.\n#[a2a_card::skill(tags = [\"a\"])]\npub fn lost() {}";
    scratch.append("src/main.rs", unlisted).card("--release").exits(1).says("add `lost`");

    // Alone, an rlib holds bitcode rather than machine code, and a cdylib only what the linker kept.
    std::fs::remove_file(scratch.path("src/main.rs")).unwrap();
    let manifest = scratch.read("Cargo.toml");
    for other in [", 'cdylib'", "'rlib', "] {
        scratch.write("Cargo.toml", edited(&manifest, other, ""));
        assert_eq!(scratch.card("--profile release --out -").exits(0).json()["name"], "In Library");
    }
}

#[test]
fn the_tool_and_cargo_build_in_turn_compile_nothing_again() {
    let scratch = Scratch::library("scripted", &agent("Desk", ""));
    let script = r#"fn main() {
        for name in ["CARGO_MANIFEST_DIR", "CARGO_PKG_NAME", "CARGO_PKG_VERSION_MAJOR"] {
            println!("cargo::rerun-if-env-changed={name}");
        }
    }"#;
    scratch.write("build.rs", script).cargo("build").exits(0).says("Compiling scripted");
    // The tool inherits this package's `CARGO_PKG_*`, as it does an xtask's from `cargo run`.
    scratch.card("").exits(0).never_says("Compiling");
    scratch.cargo("build").exits(0).never_says("Compiling");
}

#[test]
fn the_tool_leaves_the_binary_that_cargo_build_made() {
    let scratch = Scratch::new();
    scratch.package(".", "untouched", "").write("src/main.rs", agent("Desk", "") + "fn main() {}");
    scratch.lock().cargo("build").exits(0);
    let path = scratch.target.join(format!("debug/untouched{}", std::env::consts::EXE_SUFFIX));
    let built = std::fs::read(&path).unwrap();
    scratch.card("").exits(0);
    scratch.card("--check").exits(0).never_says("Compiling");
    assert!(std::fs::read(&path).unwrap() == built);
}

/// The folders whose card `--check` looks for.
fn checked(scratch: &Scratch, flags: &str) -> Vec<String> {
    let run = scratch.card(&format!("--check {flags}")).exits(1).never_says("no-card");
    let folders = run.out.lines().map(|line| line.split(['/', '\\']).next().unwrap().to_owned());
    folders.collect()
}

#[test]
fn packages_are_named_as_cargo_names_them() {
    let scratch = workspace("spec");
    scratch.cargo("tree --depth 0").exits(0);
    let id = scratch.cargo("pkgid -p spec-plain").exits(0).out;
    let url = id.split_once('#').unwrap().0;
    for (spec, is_known) in [
        ("spec-plain@3", true),
        ("spec-plain@3.1", true),
        ("spec-plain:3.1.4", true),
        (id.trim(), true),
        (&format!("{}#spec-plain", url.trim_start_matches("path+")), true),
        ("s?ec-[o-q]*n", true),
        ("spec-plain@3.2", false),
        ("spec-plain@", false),
        (&format!("{url}#3.1.4"), false),
        ("spec-*@3", false),
        ("spec-[p", false),
    ] {
        let flags = format!("-p {spec}");
        assert_eq!(scratch.cargo(&format!("tree --depth 0 {flags}")).code == 0, is_known, "{spec}");
        if is_known {
            assert_eq!(checked(&scratch, &flags), ["plain"]);
        } else {
            scratch.card(&flags).exits(2).says(&format!("`{spec}`"));
        }
    }
    assert_eq!(checked(&scratch, "-p spec-*"), ["plain", "ranked"]);
    assert_eq!(
        checked(&scratch, "--workspace --exclude *-pl* --exclude spec-skills@3"),
        ["ranked"]
    );
    scratch.card("--workspace --exclude nobody").exits(0).says("no package `nobody` to exclude");
    scratch.card("--workspace --exclude *").exits(2).says("every package is excluded");
    scratch.card("--exclude spec-plain").exits(2).says("--workspace");
}

#[test]
fn features_reach_their_package_under_resolver_1() {
    let scratch = workspace("old");
    let root = "[package]\nname = 'old-root'\nedition = '2018'\n[features]\nextra = []\n\
                [workspace]\nmembers = ['skills', 'plain', 'ranked']";
    scratch.write("Cargo.toml", root).write("src/lib.rs", "");
    let skills = |flags: &str| scratch.card(&format!("{flags} --out -")).exits(0).skill_ids();
    for flags in ["-F extra", "-F old-plain/extra", "--all-features"] {
        assert_eq!(skills(&format!("-p old-plain {flags}")), ["search", "rank"], "{flags}");
    }
    assert_eq!(skills("--workspace --agent ranked -F old-plain/extra"), ["search"]);
    scratch.append("plain/Cargo.toml", "\ndefault = ['extra']");
    assert_eq!(skills("-p old-plain --no-default-features"), ["search"]);
}

#[test]
fn a_librarys_skill_on_no_built_card_is_a_warning() {
    let skill = |name: &str, more: &str| {
        format!("/// Does.\n#[a2a_card::skill(tags = [\"a\"]{more})]\npub fn {name}() {{}}\n")
    };
    let scratch = workspace("lonely");
    // No code uses `idle`, so it is not linked. `foreign` is no member.
    let root = edited(&scratch.read("Cargo.toml"), "'ranked']", "'ranked', 'idle', 'apart']");
    scratch.write("Cargo.toml", root + "\nexclude = ['foreign']");
    for name in ["idle", "apart", "foreign"] {
        let source = skill(name, "") + &skill("excused", r#", allow = ["unlisted-skill"]"#);
        scratch.package(name, &format!("lonely-{name}"), "");
        scratch.write(&format!("{name}/src/lib.rs"), source);
    }
    let links = "lonely-idle.path = '../idle'\nlonely-foreign.path = '../foreign'\n[features]";
    let manifest = edited(&scratch.read("skills/Cargo.toml"), "[features]", links);
    scratch.write("skills/Cargo.toml", manifest);

    let warned = |flags: &str| {
        let err = scratch.card(flags).exits(0).err;
        let warnings = err.split("warning[unlisted-skill]: the skill on `").skip(1);
        Vec::from_iter(warnings.map(|warning| warning.split('`').next().unwrap().to_owned()))
    };
    assert_eq!(warned("--workspace"), ["apart", "idle", "rank"]);
    assert_eq!(warned("-p lonely-plain"), ["idle"]);
    assert_eq!(warned("-p lonely-plain -p lonely-ranked -F lonely-plain/extra"), ["idle"]);
    assert_eq!(warned("--workspace --allow unlisted-skill"), [""; 0]);
    let run = scratch.card("-p lonely-ranked --check").exits(0);
    run.says("--> idle/src/lib.rs:2").says("add `lonely_idle::idle`");

    let allow = r#"allow = ["unlisted-skill"], skills("#;
    let source = edited(&scratch.read("plain/src/main.rs"), "skills(", allow);
    scratch.write("plain/src/main.rs", source);
    assert_eq!(warned("--workspace"), ["apart"]);
}

#[test]
fn a_card_that_no_manifest_gives_fails_the_check() {
    let scratch = workspace("orphan");
    scratch.card("--workspace").exits(0);
    scratch.write("ranked/src/main.rs", "fn main() {}");
    let is_left = |flags: &str, path: &str| {
        let run = scratch.card(&format!("--check {flags}")).exits(1).says("error[no-card]");
        assert_eq!(run.says(&format!("--> {path}\n")).err.matches("left over").count(), 1);
    };
    for flags in ["", "--workspace", "-p orphan-*"] {
        is_left(flags, "ranked/agent-card.json");
    }
    // Now it is not even built.
    scratch.write("ranked/Cargo.toml", "[package]\nname = 'orphan-ranked'\nedition = '2024'");
    is_left("--workspace", "ranked/agent-card.json");
    scratch.card("--check --workspace --exclude orphan-ranked").exits(0);
    scratch.card("--workspace").exits(0).says("warning[no-card]");
    std::fs::remove_file(scratch.path("ranked/agent-card.json")).unwrap();

    // A second agent changes the name of the first one's file, and a new name changes its own.
    let agents = |second| agent("Day", "") + &agent(second, "") + "fn main() {}";
    scratch.write("plain/src/main.rs", agents("Night")).card("").exits(0);
    is_left("", "plain/agent-card.json");
    let copy = scratch.path("plain/staging.agent-card.json");
    std::fs::rename(scratch.path("plain/agent-card.json"), copy).unwrap();
    scratch.card("--check").exits(0);
    scratch.write("plain/src/main.rs", agents("Dusk")).card("").exits(0);
    is_left("", "plain/night.agent-card.json");
    scratch.card("--check --agent day").exits(0);
    let of_no_example = "plain/examples/demo.agent-card.json";
    scratch.write(of_no_example, scratch.read("plain/night.agent-card.json"));
    std::fs::remove_file(scratch.path("plain/night.agent-card.json")).unwrap();
    is_left("", of_no_example);
}
