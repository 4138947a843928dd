//! `card keygen` loses no key. `signature` uses the keys that it makes.

use std::fs;

use crate::support::{Run, Scratch};

/// Runs a `keygen` for each pair of id and key set, all at once.
fn race(scratch: &Scratch, runs: &[(String, &str)]) -> Vec<Run> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(runs.iter().enumerate().map(|(index, (kid, set))| {
            let flags = format!("keygen --kid {kid} --out private/{index}.jwk --jwks {set}");
            scope.spawn(move || scratch.card(&flags))
        }));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn published(scratch: &Scratch, set: &str) -> Vec<String> {
    let set = scratch.json(set);
    let keys = set["keys"].as_array().unwrap().iter();
    let mut ids = Vec::from_iter(keys.map(|key| key["kid"].as_str().unwrap().to_owned()));
    ids.sort();
    ids
}

fn entries(scratch: &Scratch, folder: &str) -> usize {
    fs::read_dir(scratch.path(folder)).unwrap().count()
}

#[test]
fn keys_made_at_once_are_all_published() {
    let scratch = Scratch::new();
    let ids = Vec::from_iter(('a'..='p').map(String::from));
    let runs = Vec::from_iter(ids.iter().map(|id| (id.clone(), "public/jwks.json")));
    race(&scratch, &runs).into_iter().for_each(|run| drop(run.exits(0)));
    assert_eq!(published(&scratch, "public/jwks.json"), ids);
    assert_eq!((entries(&scratch, "public"), entries(&scratch, "private")), (1, ids.len()));
}

#[test]
fn one_id_asked_for_at_once_is_given_once() {
    let scratch = Scratch::new();
    let runs = race(&scratch, &vec![("same".into(), "jwks.json"); 8]);
    assert_eq!(runs.iter().filter(|run| run.code == 0).count(), 1);
    assert_eq!(published(&scratch, "jwks.json"), ["same"]);
    assert_eq!(entries(&scratch, "private"), 1);
}

#[test]
#[cfg(unix)]
fn every_name_of_a_set_takes_the_same_lock() {
    let scratch = Scratch::new();
    scratch.write("public/jwks.json", r#"{"keys": []}"#);
    std::os::unix::fs::symlink("public/jwks.json", scratch.path("soft")).unwrap();
    fs::hard_link(scratch.path("public/jwks.json"), scratch.path("hard")).unwrap();
    let ids = Vec::from_iter(('a'..='l').map(String::from));
    let names = ["public/jwks.json", "soft", "hard"].into_iter().cycle();
    race(&scratch, &Vec::from_iter(ids.iter().cloned().zip(names)));
    assert_eq!(published(&scratch, "hard"), ids);

    std::os::unix::fs::symlink("new.jwk", scratch.path("to-key")).unwrap();
    scratch.card("keygen --kid z --out new.jwk --jwks to-key").exits(2).says("never printed");
}

#[test]
fn a_set_that_cannot_be_added_to_stays_and_no_key_is_made() {
    let scratch = Scratch::new();
    scratch.write("map.json", r#"{"keys": {"old": {}}}"#);
    scratch.write("kept.json", r#"{"keys": []}"#).make_read_only("kept.json");
    for (set, cause) in [
        ("map.json", "no JWK Set"),
        ("kept.json", "read-only"),
        ("none/../kept.json", "cannot write"),
    ] {
        let before = fs::read(scratch.path(set)).ok();
        let run = scratch.card(&format!("keygen --kid a --out keys/new.jwk --jwks {set}"));
        run.exits(2).says(cause);
        assert_eq!(fs::read(scratch.path(set)).ok(), before);
        assert!(!scratch.path("keys/new.jwk").exists());
    }
}
