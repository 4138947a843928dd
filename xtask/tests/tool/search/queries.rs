//! The file of queries, as spreadsheets and people save it.

use super::{card, desks, skill};
use crate::support::{Run, Scratch};

const CLEAN: &str =
    "query,agent,skill\n\"where, oh where; my parcel\",Parcels,track\nrepay €5,Billing,reverse\n";

fn run(scratch: &Scratch, csv: impl AsRef<[u8]>) -> Run {
    scratch.write("q.csv", csv).card("findable cards --queries q.csv --format json")
}

#[test]
fn it_reads_like_a_clean_one() {
    let scratch = desks();
    let expected = run(&scratch, CLEAN).exits(0).json();
    assert_eq!([&expected["queries"], &expected["first"]], [2, 2]);
    let delimited = |mark| CLEAN.replace(", oh", " oh").replace(',', mark);
    let windows = format!("\u{feff}{}", delimited("\t").replace('\n', "\r\n"));
    for saved in [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into_bytes(),
        CLEAN.replace('\n', "\r").into(),
        format!("sep=;\n{}", delimited(";")).into(),
        format!("Our queries,,\n,,\n{CLEAN},,\n\nquery,agent,skill\n").into(),
        "Skill , Note,QUERY\n Track ,,\"my\nparcel\"\nREVERSE,seen twice,repay,,\n".into(),
        "agent,query,skill\nparcels,parcel,track\n,repay,reverse".into(),
    ] {
        let saved: Vec<u8> = saved;
        assert_eq!(run(&scratch, &saved).exits(0).json(), expected, "{}", saved.escape_ascii());
    }
}

#[test]
fn what_cannot_be_read_is_an_error_that_names_its_line() {
    let scratch = desks();
    scratch.write("cards/depot.json", card("Depot", &[skill("send", "Sends.", &[])]));
    for (csv, cause) in [
        (&b""[..], "no header"),
        (b"where is it,track\n", "no header"),
        (b"query,skill\n,\n", "has no queries"),
        (b"query,skill,skill\na,track,send", "two columns named `skill`"),
        (b"query,skill\ncaf\xe9,track", "CSV UTF-8"),
        (b"query,skill\na,track\nb,trcak", "q.csv:3: there is no skill `trcak`"),
        (b"query,skill\n\nb,", "q.csv:3: this row has no `skill`"),
        (b"query,skill\n,track", "has no `query`"),
        (b"skill,query\ntrack,well, where", "more cells than the header"),
        (b"skill,query\ntrack,\"where\nreverse,repay\n", "never closed"),
        (b"query,skill\n\"repay,reverse\nzebra,track\na 12\" box,track", "q.csv:2: a double quote"),
        (b"skill,query,,\ntrack,well, where", "more cells than the header"),
        (b"query,skill\ra,track\rb,track#", "q.csv:3: there is no skill `track#`"),
        (b"query,skill\na,send", "in a column `agent`"),
        (b"query,skill,agent\na,track,Billing", "`Parcels` has it"),
    ] {
        assert_eq!(run(&scratch, csv).exits(2).says(cause).out, "");
    }
    run(&scratch, "query,skill,agent\nsend,send,Depot").exits(0);
}
