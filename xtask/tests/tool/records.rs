//! `card extract`, on a record as the first release wrote it.

use crate::support::{LOANS, Run, Scratch};

/// Cut from a build of `tests/fixtures/loans.rs`. Every later release must read it.
const RECORD: &[u8] = include_bytes!("../fixtures/stored/loans.record");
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
    extract("", &RECORD[..RECORD.len() - 1]).exits(1).says("error[no-card]");
    extract("", b"").exits(1).says("error[no-card]");
}
