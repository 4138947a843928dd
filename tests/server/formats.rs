//! What the first release with a database stored must open in every later one.

use std::fs;
use std::time::Duration;

use a2a_card::server::Server;
use serde_json::{Value, json};

use crate::agent::{ann, desk};
use crate::asking::inn;
use crate::client::*;
use crate::databases::{connect, until};
use crate::kept::{execute, new_path};
use crate::push::{Webhook, herald};
use crate::retries::lasting;

pub const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/xtask/tests/fixtures/stored");

#[tokio::test]
async fn a_stored_sqlite_file_opens() {
    let path = new_path();
    fs::copy(format!("{STORED}/tasks.sqlite"), &path).unwrap();
    check(&format!("sqlite://{}", path.display()), "tasks.sqlite.json").await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_stored_postgres_dump_opens() {
    let cluster = crate::cluster::Cluster::start();
    let dump = fs::read_to_string(format!("{STORED}/tasks.postgres.sql")).unwrap();
    execute(&cluster.url(), &dump).await;
    check(&cluster.url(), "tasks.postgres.json").await;
}

/// `shown` holds the tasks as their callers were told them.
async fn check(url: &str, shown: &str) {
    let tasks = fs::read_to_string(format!("{STORED}/{shown}")).unwrap();
    let tasks: Value = serde_json::from_str(&tasks).unwrap();
    let open = async |server: Server| {
        let server = server.database(connect(url).await).keep_tasks_for(Duration::MAX);
        ann(&server.build().unwrap(), Binding::Rpc)
    };
    let ann = open(desk().1).await;
    let both = ann.with("Authorization", "Bearer secret-sam");
    for (name, task) in tasks.as_object().unwrap().iter().filter(|it| it.0 != "working") {
        assert_eq!(both.get(task).await.as_ref(), Ok(task), "{name}");
    }
    assert_eq!(code(ann.get(&tasks["shared"]).await), TASK_NOT_FOUND);
    assert_eq!(both.call("ListTasks", json!({})).await.unwrap()["totalSize"], 9);
    let in_context = ann.call("ListTasks", json!({"contextId": "a\0b"})).await.unwrap();
    assert_eq!(in_context["tasks"][0]["id"], tasks["parts"]["id"]);
    assert_eq!(ann.send(lasting(text("echo", "once"))).await.unwrap(), tasks["retried"]);
    until(async || said(&ann.get(&tasks["working"]).await.unwrap()).contains("interrupted")).await;

    let inn = open(inn().1).await;
    let mut stream = inn.open("SendStreamingMessage", continuing(&tasks["script"], "2")).await;
    let booked = r#"hold-0: room 7 ({"skill": "book", "input": 7}), 2 nights"#;
    assert_eq!(stream.rest().await, ["working", booked, "completed"]);

    let mut hook = Webhook::start().await;
    let moved = format!("replace(config, 'https://hook.example/', '{}')", hook.url);
    execute(url, &format!("UPDATE a2a_webhooks SET config = {moved}")).await;
    let herald = open(Server::new(herald::CARD).__push_anywhere()).await;
    assert_eq!(hook.until("How far?").await, ["How far?"]);
    let settings = json!({"taskId": tasks["owed"]["id"], "id": "first"});
    let settings = herald.call("GetTaskPushNotificationConfig", settings).await.unwrap();
    let authentication = json!({"scheme": "Bearer", "credentials": "pass"});
    assert_eq!((&settings["token"], &settings["authentication"]), (&json!("t"), &authentication));
    assert_eq!(settings["tenant"], "north");
    // The task is plain, so its stream ends with the whole answer.
    let mut stream = herald.open("SendStreamingMessage", continuing(&tasks["owed"], "2")).await;
    assert!(stream.rest().await.ends_with(&["01end".into(), "completed".into()]));
}
