//! `card extract`, on a record as the first release wrote it.

use a2a_card_core::record::{CardRecord, MARKER, SkillNote};

use crate::support::{LOANS, Run, Scratch, parsed};

/// Cut from a build of `tests/fixtures/loans.rs`. Every later release must read it.
const RECORD: &[u8] = include_bytes!("../fixtures/stored/loans.record");
/// Cut from a library that b785025 built: its card, then an unlisted and a listed skill's note.
const WITH_NOTES: &[u8] = include_bytes!("../fixtures/stored/post-office.record");
const VERSION_BYTE: usize = 9;

fn extract(flags: &str, artifact: &[u8]) -> Run {
    Scratch::new().write("artifact", artifact).card(&format!("extract artifact {flags}"))
}

#[test]
fn a_record_is_found_wherever_it_lies() {
    // The tool reads 256 KiB at a time.
    for offset in [0, 1].into_iter().chain((256 << 10) - 16..=256 << 10) {
        let artifact = [&vec![RECORD[0]; offset], RECORD, &RECORD[..20]].concat();
        assert_eq!(extract("", &artifact).exits(0).out, LOANS);
    }
    let extended = extract("--extended", &RECORD.repeat(2)).exits(0);
    assert_eq!(extended.skill_ids(), ["waive-fine", "renew-loan"]);
}

#[test]
fn an_unreadable_record_is_never_taken_for_a_card() {
    let changed = |index: usize| {
        let mut record = RECORD.to_vec();
        record[index] += 1;
        record
    };
    extract("", &changed(100)).exits(2).says("is damaged");
    extract("", &changed(VERSION_BYTE)).exits(2).says("update a2a-card-xtask");
    extract("", b"").exits(1).says("error[no-card]");
}

/// `RECORD` with a part of its cards' text replaced by as many bytes, and its checksum to match.
fn with_text(old: &str, new: &str) -> Vec<u8> {
    const CHECKSUM: std::ops::Range<usize> = 14..18;
    let mut record = RECORD.to_vec();
    let at = record.windows(old.len()).position(|part| part == old.as_bytes()).unwrap();
    record[at..at + old.len()].copy_from_slice(new.as_bytes());
    let sum = |text: &str| text.bytes().map(u32::from).sum::<u32>();
    let checksum = u32::from_le_bytes(record[CHECKSUM].try_into().unwrap()) + sum(new) - sum(old);
    record[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    record
}

#[test]
fn a_record_cut_anywhere_after_its_marker_is_damaged() {
    for length in (MARKER.len()..32).chain([RECORD.len() / 2, RECORD.len() - 4, RECORD.len() - 1]) {
        let run = extract("", &[b"code", &RECORD[..length]].concat());
        run.exits(2).says("is damaged").never_says("no-card");
    }
    // As a download that stopped in a file of its full size.
    extract("", &[&RECORD[..100], &vec![0; RECORD.len()]].concat()).exits(2).says("is damaged");
    let other = with_text("renew-loan", "renew-more");
    extract("", &[RECORD, &other[..100]].concat()).exits(2).says("is damaged");
    extract("", format!("{MARKER}S1src/lib.rs:6").as_bytes()).exits(2).says("is damaged");
}

#[test]
fn a_chance_marker_is_no_record() {
    let zeros = "\0".repeat(40);
    for after in ["other text", "C1 and text", r#"S1"}"#, &format!("C1\x40{zeros}"), &zeros] {
        let chance = format!("{MARKER}{after}").into_bytes();
        extract("", &chance).exits(1).says("error[no-card]");
        assert_eq!(extract("", &[&chance, RECORD, &chance].concat()).exits(0).out, LOANS);
    }
    let marked = format!("{MARKER}C1");
    assert_eq!(extract("", &with_text("renew-loan", &marked)).exits(0).skill_ids(), [marked]);
    let tool = env!("CARGO_BIN_EXE_cargo-a2a-card");
    Run::of(Scratch::new().tool("extract").arg(tool), "").exits(1).says("error[no-card]");
}

#[test]
fn a_card_is_found_among_many_markers_and_many_records() {
    let markers = format!("{MARKER}S1{MARKER}C1\0\0\x10\0").repeat(20_000).into_bytes();
    assert_eq!(
        extract("", &[&markers, RECORD, &markers, b"more code"].concat()).exits(0).out,
        LOANS
    );

    let numbered = |number: usize| format!(r#"{{"name":"{number:x<3}"#);
    let start = str::from_utf8(&RECORD[26..26 + numbered(0).len()]).unwrap();
    let records = Vec::from_iter((0..200).flat_map(|number| with_text(start, &numbered(number))));
    let name = format!("199{}", &parsed(LOANS)["name"].as_str().unwrap()[3..]);
    let scratch = Scratch::new();
    let mut extract = scratch.write("artifact", records).tool("extract artifact --agent");
    assert_eq!(Run::of(extract.arg(&name), "").exits(0).json()["name"], name);
}

#[test]
fn stored_notes_give_every_field_and_match_their_card() {
    let length = CardRecord::frame_len(WITH_NOTES.first_chunk().unwrap()).unwrap();
    let (card, notes) = WITH_NOTES.split_at(length);
    let notes = notes.split_inclusive(|&byte| byte == 0x1d);
    let notes = Vec::from_iter(notes.map(|note| SkillNote::decode(note).unwrap()));
    let fields = Vec::from_iter(notes.iter().map(|note| {
        let SkillNote { place, handler, package, name, is_method } = note;
        (&**place, &**handler, note.module(), &**package, &**name, *is_method)
    }));
    let (root, counter) = ("post_office", "post_office::counter");
    assert_eq!(
        fields,
        [
            (
                "src/lib.rs:13",
                "7320e962post_office::counter",
                counter,
                "post-office",
                "weigh",
                true
            ),
            ("src/lib.rs:6", "ddfa6e82post_office", root, "post-office", "track", false),
        ]
    );

    let members = CardRecord::decode(card).unwrap().members;
    let listed = Vec::from_iter(members.iter().map(|member| (&member.place, &member.handler)));
    assert_eq!(listed, [(&notes[1].place, &notes[1].handler)]);
    assert_eq!(extract("", WITH_NOTES).exits(0).skill_ids(), ["track"]);
}
