//! SQLite on a small file system that fills up.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::Value;

use crate::agent::{ann, desk};
use crate::client::*;
use crate::databases::{connect, replica, until};
use crate::kept::{execute, new_path};

/// Where the file system is mounted.
const DISK: &str = "A2A_CARD_TEST_DISK";

/// Runs the test again in a mount namespace, which ends with it, and then gives `None`.
/// In that run, it gives an empty file system.
fn small_disk(size: &str) -> Option<PathBuf> {
    if let Some(folder) = env::var_os(DISK) {
        return Some(folder.into());
    }
    let (folder, test) = (new_path(), thread::current());
    fs::create_dir(&folder).unwrap();
    let script = format!(r#"mount -t tmpfs -o size={size} tmpfs "${DISK}" && exec "$@""#);
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", &script, "sh"]).env(DISK, folder);
    command.arg(env::current_exe().unwrap()).args([test.name().unwrap(), "--exact", "--ignored"]);
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains(" 1 passed"), "{report}{}", String::from_utf8_lossy(&output.stderr));
    None
}

fn url(disk: &Path) -> String {
    format!("sqlite://{}/tasks.db", disk.display())
}

/// As another program would.
fn take_all_room(disk: &Path) {
    let mut file = fs::File::options().create(true).append(true).open(disk.join("other")).unwrap();
    while file.write_all(&[0; 4096]).is_ok() {}
}

/// Makes tasks that wait, until there is no room for one of any size.
async fn fill(client: &Client) -> Vec<Value> {
    let mut tasks = Vec::new();
    for size in [100_000, 5_000, 100] {
        loop {
            match client.send(text("chat", &"x".repeat(size))).await {
                Ok(task) => tasks.push(task),
                Err(refusal) => {
                    assert_eq!(refusal, (503, "the agent's disk is full; try again later".into()));
                    break;
                }
            }
        }
    }
    tasks
}

#[tokio::test]
#[ignore = "needs to mount a file system"]
async fn turns_end_on_a_full_disk_and_old_tasks_make_room() {
    let Some(disk) = small_disk("8m") else { return };
    let (agent, client) = replica(&url(&disk)).await;
    let working = client.send(at_once(text("count", "10000"))).await.unwrap();
    let tasks = fill(&client).await;
    assert!(tasks.len() > 60, "most of the disk is used: {}", tasks.len());
    take_all_room(&disk);
    agent.go.add_permits(1);
    until(async || state(&client.get(&working).await.unwrap()) == "failed").await;
    assert_eq!(client.get(&tasks[0]).await.as_ref(), Ok(&tasks[0]));

    take_all_room(&disk);
    let database = connect(&url(&disk)).await.__lease(Duration::from_secs(6));
    let server = desk().1.database(database).keep_tasks_for(Duration::from_secs(1));
    let expiring = ann(&server.build().unwrap(), Binding::Rpc);
    until(async || expiring.list().await.is_empty()).await;
    let long = "x".repeat(50_000);
    assert_eq!(said(&client.ask("echo", &long).await), long);
    let damage = "SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'";
    assert_eq!(execute(&url(&disk), damage).await, Some(0));
}

#[test]
#[ignore = "needs to mount a file system"]
fn an_agent_starts_on_a_disk_that_another_program_has_filled_and_grows_when_it_can() {
    let Some(disk) = small_disk("2m") else { return };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let waiting =
        runtime().block_on(async { replica(&url(&disk)).await.1.ask("chat", "hi").await });
    // The last connection to close removes the log.
    while disk.join("tasks.db-wal").exists() {
        thread::sleep(Duration::from_millis(10));
    }
    take_all_room(&disk);
    runtime().block_on(async {
        let (_, client) = replica(&url(&disk)).await;
        let long = text("echo", &"x".repeat(100_000));
        assert_eq!(code(client.send(long.clone()).await), 503);
        assert_eq!(state(&client.call("CancelTask", id_of(&waiting)).await.unwrap()), "canceled");
        fs::remove_file(disk.join("other")).unwrap();
        assert_eq!(state(&client.send(long).await.unwrap()), "completed");
    });
}
