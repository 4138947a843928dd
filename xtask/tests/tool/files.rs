//! What `--out` does to what is at its path.

use std::fs;

use crate::support::{Run, Scratch, TIDES};

const PRIVATE_KEY: &str = include_str!("../fixtures/stored/test-only.jwk");
const KEY_SET: &str = include_str!("../fixtures/stored/test-only.jwks.json");
const CONVERT: &str = "convert --to 1.0 card.json";

/// A folder with a card, and the text that `CONVERT` makes of it.
fn with_card() -> (Scratch, String) {
    let scratch = Scratch::new();
    let text = scratch.write("card.json", TIDES).card(CONVERT).exits(0).out;
    (scratch, text)
}

fn write(scratch: &Scratch, out: &str) -> Run {
    scratch.card(&format!("{CONVERT} --out {out}"))
}

#[test]
fn no_key_file_is_overwritten() {
    let (scratch, text) = with_card();
    for (key, kind) in [
        (PRIVATE_KEY, "a private key"),
        (KEY_SET, "a key set"),
        (r#"{"keys": []}"#, "a key set"),
        (r#"{"kty": "OKP", "x": "AA"}"#, "a public key"),
        (r#"{"keys": [{"kty": "OKP", "x": "AA"},]"#, "a key file"),
        ("-----BEGIN PUBLIC KEY-----\nAA\n-----END PUBLIC KEY-----\n", "a key file"),
        ("Ours:\r\n-----BEGIN CERTIFICATE-----\r\nAA", "a key file"),
        (r#"{"private_key": "-----BEGIN PRIVATE KEY-----\nAA"}"#, "a private key"),
    ] {
        write(scratch.write("key", key), "key").exits(2).says(&format!("key is {kind}"));
        assert_eq!(scratch.read("key"), key);
    }
    scratch.write("jwks.json", KEY_SET).write("key", PRIVATE_KEY);
    scratch.card("sign --key key card.json --out jwks.json").exits(2).says("a key set");
    write(&scratch, "none/../jwks.json").exits(2).says("cannot write");
    assert_eq!(scratch.read("jwks.json"), KEY_SET);

    for card in [r#"{"skills": [], "keys": []}"#, r#"{"params": {"kty": "EC"}, "skills": <<<"#] {
        write(scratch.write("old.json", card), "old.json").exits(0);
        assert_eq!(scratch.read("old.json"), text);
    }
}

#[test]
fn a_read_only_file_and_a_folder_are_refused() {
    let (scratch, _) = with_card();
    scratch.write("kept.json", "old").make_read_only("kept.json");
    write(&scratch, "kept.json").exits(2).says("kept.json is read-only");
    assert_eq!(scratch.read("kept.json"), "old");
    for folder in [".", "new/"] {
        write(&scratch, folder).exits(2).says("it is a folder");
    }
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn links_are_written_through() {
    let (scratch, text) = with_card();
    let link = |target, name| std::os::unix::fs::symlink(target, scratch.path(name)).unwrap();
    scratch.write("links/.keep", "");
    link("../site/card.json", "links/dangling");
    link("links/dangling", "chain");
    write(&scratch, "chain").exits(0);
    assert_eq!(scratch.read("site/card.json"), text);
    assert!(scratch.path("chain").is_symlink() && scratch.path("links/dangling").is_symlink());

    link("loop", "loop");
    write(&scratch, "loop").exits(2).says("in a loop");
    assert!(scratch.path("loop").is_symlink());

    scratch.write("one", text.repeat(2));
    fs::hard_link(scratch.path("one"), scratch.path("other")).unwrap();
    write(&scratch, "one").exits(0);
    assert_eq!(scratch.read("other"), text);
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_or_a_pipe_is_added_to() {
    let (scratch, text) = with_card();
    std::os::unix::fs::symlink("/dev/stdout", scratch.path("link")).unwrap();
    let shell = |script: &str| {
        let script = format!("out() {{ \"$0\" card {CONVERT} --out \"$1\"; }}; {script}");
        let tool = env!("CARGO_BIN_EXE_cargo-a2a-card");
        Run::of(scratch.command("sh", "-c").args([&script, tool]), "")
    };
    for redirected in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/1 >> log",
        "/dev/fd/7 7>> log",
        "/proc/self/fd/7 7>> log",
        "link >> log",
    ] {
        scratch.write("log", "before\n");
        shell(&format!("out {redirected}")).exits(0);
        assert_eq!(scratch.read("log"), format!("before\n{text}"), "{redirected}");
    }
    shell("{ echo before; out /dev/stdout; echo after; } > log").exits(0);
    assert_eq!(scratch.read("log"), format!("before\n{text}after\n"));

    shell("out /dev/stdin < card.json").exits(2).says("not open for writing");
    assert_eq!(scratch.read("card.json"), TIDES);
    assert_eq!(shell("mkfifo pipe; out pipe & cat pipe; wait; test -p pipe").exits(0).out, text);
}
