//! Files as people save them, and text that must stay text.

use serde_json::json;

use crate::support::{FERRIES, Run, Scratch, TIDES, edited, with};

const READERS: [&str; 4] = ["validate", "snapshot", "convert --to 1.0", "import"];

#[test]
fn marks_encodings_and_line_endings_change_nothing() {
    let clean = edited(&edited(TIDES, "Next low tide.", "干潮 🌊 جزر"), r#""low"]"#, r#""tides"]"#);
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let saved: [Vec<u8>; 3] =
        [windows.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for command in READERS {
        let expected = Run::piped(command, &clean).exits(0).out;
        assert_ne!(expected, "");
        for bytes in &saved {
            assert_eq!(Run::piped(command, bytes).exits(0).out, expected);
        }
    }
}

#[test]
fn what_is_not_json_is_refused_at_its_place() {
    let latin1 = [b"{\n \"name\": \"caf".as_slice(), &[0xe9], b"\"}"].concat();
    for (text, place, cause) in [
        (b"{\n  // note\n}".as_slice(), "2:3", "remove the comment"),
        ("{\n \u{a0}\"a\": 1}".as_bytes(), "2:2", "U+00A0 is not white space"),
        (b"{}\x0c", "1:3", "U+000C is not white space"),
        ("{“a”: 1}".as_bytes(), "1:2", "typographic"),
        (b"{'a': 1}", "1:2", "double quotes"),
        (b"{\"a\": \"b\n\"}", "1:9", "close the string"),
        (b"{\"a\": \"C:\\data\"}", "1:10", "backslash"),
        (b"{\"a\": \"\\ud83d\"}", "1:8", "unicode"),
        (b"{\"a\": [1 2]}", "1:9", "add `,`"),
        (b"{\"a\": [01]}", "1:9", "not JSON"),
        (b"{\"a\": 1e999}", "1:7", "out of range"),
        (b"{\"a\": [1", "1:7", "cut short"),
        (b"{\"a\": [1,\n 2,]}", "2:3", "comma"),
        (&latin1, "2:14", "UTF-8"),
        (b"```json\n{}\n```\n", "1:1", "Markdown"),
        (b"", "1:1", "no JSON value"),
    ] {
        let run = Run::piped("validate", text).exits(1).says("error[invalid-json]");
        run.says(&format!("<stdin>:{place}\n")).says(cause);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth: usize| {
        let params = format!("{}{}", "[".repeat(depth - 5), "]".repeat(depth - 5));
        let extension = format!(r#""extensions": [{{"uri": "a:b", "params": {{"a": {params}}}}}]"#);
        edited(TIDES, r#""streaming": true"#, &extension)
    };
    Run::piped("validate", nested(128)).exits(0);
    for command in READERS {
        Run::piped(command, nested(129)).exits(1).says("128");
        Run::piped(command, "[".repeat(1_000_000)).exits(1).says("128");
        Run::piped(command, vec![b' '; 17 << 20]).exits(1).says("16 MiB");
    }
}

/// The tides card with `list` in an extension's `params`.
fn holding(list: &str) -> String {
    let extension = format!(r#""extensions": [{{"uri": "a:b", "params": {{"a": [{list}]}}}}]"#);
    edited(TIDES, r#""streaming": true"#, &extension)
}

#[test]
fn too_many_values_are_refused() {
    // Seven keys and values, with marks that are not to be counted.
    let opening = r#"{"tools": [ ], "_meta": {"a,:[\"": [ "#;
    let of = |values: usize| format!("{opening}{}true]}}}}", "-1.5,".repeat(values - 8));
    let command = "validate --kind toolspec --max-bytes 9000000";
    Run::piped(command, of(600_000)).exits(0);
    Run::piped(command, of(600_001)).exits(1).says("error[card-too-large]").says("600,000");
    let zeros = holding(&("0,".repeat(4_000_000) + "0"));
    for command in READERS {
        assert!(Run::piped(command, &zeros).exits(1).says("600,000").out.len() < 1000);
    }
}

#[test]
fn a_card_too_deep_to_indent_is_written_compact() {
    let nest = "[".repeat(120) + &"]".repeat(120);
    let card = holding(&vec![nest; 600].join(","));
    let converted = Run::piped("convert --to 1.0", &card).exits(0).out;
    assert_eq!(converted.lines().count(), 1);
    Run::piped("validate --max-bytes 200000", converted).exits(0);
    Run::piped("import", &card).exits(0);
}

#[test]
fn an_input_is_not_blamed_for_what_conversion_adds() {
    let room = (16 << 20) - FERRIES.split_whitespace().collect::<String>().len();
    let card = FERRIES.split_whitespace().collect::<String>();
    let full =
        edited(&card, r#""description":""#, &format!(r#""description":"{}"#, "a".repeat(room)));
    let run = Run::piped("convert --to 1.0", full).exits(1);
    assert!(run.err.contains("the converted card is over 16 MiB"), "{}", run.err);
}

#[test]
fn findings_are_capped_with_errors_first() {
    let warned = with(TIDES, "/skills/0/tags", json!(vec!["again"; 1501]));
    let card = with(&warned, "/skills/1/inputModes", json!(vec!["txt"; 900]));
    let validate =
        |format| Run::piped(&format!("validate --max-bytes 100000 --format {format}"), &card);
    let run = validate("json").exits(1).says("900 errors, 1500 warnings");
    assert!(run.err.contains("Omitted 1400 further findings"));
    let rules = run.rules();
    assert_eq!(rules.len(), 1000);
    assert_eq!(rules.iter().filter(|rule| *rule == "invalid-media-type").count(), 900);

    let run = validate("human");
    assert!(run.out.len() < 1000 * 500, "{} bytes", run.out.len());
    run.says(&format!("<stdin>:1:{}\n", card.rfind(r#""txt""#).unwrap() + 1));
}

#[test]
fn findings_do_not_each_repeat_the_long_keys_above_them() {
    let opening = format!(r#"{{"{}":"#, "k".repeat(300)).repeat(100);
    let repeats = format!("{{{}}}", [r#""a":1"#; 1000].join(","));
    let deep = format!(r#""zone": {opening}{repeats}{}, "version""#, "}".repeat(100));
    let run = Run::piped("validate --format json", edited(TIDES, r#""version""#, &deep)).exits(1);
    assert_eq!(run.out.matches("duplicate-key").count(), 999);
    assert!(run.out.len() < 1000 * 1000, "{} bytes", run.out.len());
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "\u{1b}[2J\u{9b}\u{7f}\r\n::error::\u{202e}";
    let mut card = TIDES.to_owned();
    for pointer in ["/name", "/skills/0/id", "/supportedInterfaces/0/url", &format!("/{hostile}")] {
        card = with(&card, pointer, json!(hostile));
    }
    let scratch = Scratch::new();
    scratch.write("clean.json", TIDES);
    let others = ["validate --format json", "validate --format github", "diff clean.json"];
    for command in READERS.iter().chain(&others) {
        let run = Run::of(scratch.tool(command).arg("-"), &card);
        let text = run.out + &run.err;
        assert!(text.contains("[2J"), "{command}: {text}");
        assert!(
            !text.contains(['\u{1b}', '\u{9b}', '\u{7f}', '\r', '\u{202e}']),
            "{command}: {text}"
        );
        assert!(!text.contains("\n::error::"), "{command}: {text}");
    }
}

#[test]
fn a_secret_is_not_echoed_beside_another_finding() {
    let key = json!({"kty": "OKP", "crv": "Ed25519", "d": "s3cr3t", "x": "public"});
    let pem = "-----BEGIN PRIVATE KEY-----\ns3cr3t\n-----END PRIVATE KEY-----";
    for secret in [key, json!(pem), json!("https://me:s3cr3t@a.example")] {
        let card = with(TIDES, "/zone", secret);
        for format in ["human", "json", "github"] {
            let run = Run::piped(&format!("validate --format {format}"), &card).exits(1);
            run.says("secret-in-card").says("unknown-field").never_says("s3cr3t");
        }
    }
}
