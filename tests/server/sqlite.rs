//! Files that SQLite cannot use, and what happens to the tasks in them.

use std::fs;

use a2a_card::server::Database;
use futures_util::FutureExt as _;

use crate::client::*;
use crate::databases::replica;
use crate::kept::{execute, new_path};

async fn refusal(url: &str) -> String {
    Database::connect(url).await.unwrap_err().to_string()
}

#[tokio::test]
async fn a_file_that_cannot_be_used_is_explained_and_left_alone() {
    let path = new_path();
    let url = format!("sqlite://{}", path.display());
    assert!(refusal(&format!("{url}/tasks.db")).await.contains("help: make its folder"));

    let letter = "Dear Ann, ".repeat(100);
    fs::write(&path, &letter).unwrap();
    assert!(refusal(&url).await.contains("file is not a database"));
    assert_eq!(fs::read_to_string(&path).unwrap(), letter);

    fs::remove_file(&path).unwrap();
    execute(&url, "CREATE TABLE a2a_tasks (theirs)").await;
    assert!(refusal(&url).await.contains("help: give the agent a file of its own"));
    assert_eq!(execute(&url, "SELECT count(*) FROM sqlite_schema").await, Some(1));

    // Root may write to any file, but SQLite also takes this byte of the header for read-only.
    let mut bytes = fs::read(format!("{}/tasks.sqlite", crate::formats::STORED)).unwrap();
    bytes[18] = 3;
    fs::write(&path, &bytes).unwrap();
    assert!(refusal(&url).await.contains("help: let this user write"));
    assert!(fs::read(&path).unwrap() == bytes);
}

#[tokio::test]
async fn while_another_program_locks_the_file_writes_get_503_and_a_turn_waits() {
    let path = new_path();
    let url = format!("sqlite:{}?mode=rwc", path.display());
    let (desk, client) = replica(&url).await;
    let mut stream = client.open("SendStreamingMessage", text("count", "3")).await;
    let task = stream.next().await.unwrap().unwrap();

    let other = rusqlite::Connection::open(path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let (sent, opened) = tokio::join!(client.send(text("echo", "hi")), refusal(&url));
    desk.go.add_permits(1);
    assert_eq!(sent, Err((503, "the agent's database is unavailable; try again".into())));
    assert!(opened.contains("database is locked"), "{opened}");
    assert_eq!(client.get(&task).await, Ok(task));

    drop(other);
    assert_eq!(stream.rest().await, ["0 ", "1 ", "2 ", "", "completed"]);
    assert_eq!(client.list().await.len(), 1);
}

#[tokio::test]
async fn a_full_disk_fails_only_what_does_not_fit() {
    let url = format!("sqlite://{}", new_path().display());
    let (desk, client) = replica(&url).await;
    // A table that is out of row ids gives the same error as a disk that is out of room.
    let full = "CREATE TABLE spent (id INTEGER PRIMARY KEY AUTOINCREMENT);
        INSERT INTO spent VALUES (9223372036854775807);
        CREATE TRIGGER refuse BEFORE INSERT ON a2a_events WHEN length(new.entry) > 1000
        BEGIN INSERT INTO spent VALUES (NULL); END";
    execute(&url, full).await;
    let long = text("echo", &"x".repeat(1000));
    let (long, short) = tokio::join!(client.send(long), client.ask("echo", "hi"));
    assert_eq!(long, Err((503, "the agent's disk is full; try again later".into())));
    desk.go.add_permits(1);
    assert_eq!(
        said(&client.ask("count", "100").await),
        "The agent has no room to store the answer."
    );
    assert_eq!((client.get(&short).await, client.list().await.len()), (Ok(short), 2));
}

#[cfg(unix)]
#[tokio::test]
async fn only_their_owner_may_read_the_files() {
    use std::os::unix::fs::PermissionsExt as _;
    let path = new_path();
    let (_, client) = replica(&format!("sqlite://{}", path.display())).await;
    client.ask("echo", "private").await;
    for ending in ["", "-wal", "-shm", "-reserve"] {
        let mode =
            fs::metadata(format!("{}{ending}", path.display())).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{ending}");
    }
}

#[tokio::test]
async fn the_manuals_backup_finishes_under_load_and_opens() {
    let (url, copy) = (format!("sqlite://{}", new_path().display()), new_path());
    let (_, client) = replica(&url).await;
    let first = client.ask("echo", &"x".repeat(1 << 20)).await;
    let (source, backup) = (url.clone(), format!("VACUUM INTO '{}'", copy.display()));
    let backup = std::thread::spawn(move || execute(&source, &backup).now_or_never());
    while !backup.is_finished() {
        assert_eq!(said(&client.ask("echo", "load").await), "load");
    }
    backup.join().unwrap().unwrap();
    let (_, restored) = replica(&format!("sqlite://{}", copy.display())).await;
    assert_eq!(restored.get(&first).await, Ok(first));
    assert_eq!(said(&restored.ask("echo", "next").await), "next");
}
