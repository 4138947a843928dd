//! The default store's limits and order, and a store that replicas share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use a2a::{A2AError, ListTasksRequest, ListTasksResponse, Task, TaskPushNotificationConfig};
use a2a_server::{InMemoryPushConfigStore, InMemoryTaskStore, PushConfigStore, TaskStore};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::agent::{ann, desk};
use crate::building::card;
use crate::client::*;
use crate::kept::sender;

#[derive(Clone, Default)]
pub struct Database(Arc<Tables>);

#[derive(Default)]
struct Tables {
    tasks: InMemoryTaskStore,
    push: InMemoryPushConfigStore,
    /// The operation with this number, counted from now, fails. 0 for none.
    fails_in: AtomicUsize,
    panics: bool,
    /// So many of the next updates fail.
    failing_updates: AtomicUsize,
    /// They are written all the same, with a time that is rounded.
    writes_anyway: bool,
}

impl Database {
    fn tasks(&self) -> Result<&InMemoryTaskStore, A2AError> {
        let count_down = |count: usize| count.checked_sub(1);
        if self.0.fails_in.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down) == Ok(1) {
            assert!(!self.0.panics, "postgres://root:swordfish@db");
            return Err(A2AError::invalid_params("postgres://root:swordfish@db"));
        }
        Ok(&self.0.tasks)
    }

    pub fn replica(&self) -> Client {
        ann(&desk().1.task_store(self.clone()).build().unwrap(), Binding::Rpc)
    }
}

#[async_trait]
impl TaskStore for Database {
    async fn create(&self, task: Task) -> Result<u64, A2AError> {
        self.tasks()?.create(task).await
    }

    async fn update(&self, task: Task) -> Result<u64, A2AError> {
        let count_down = |count: usize| count.checked_sub(1);
        let failing = &self.0.failing_updates;
        if failing.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down).is_ok() {
            if self.0.writes_anyway {
                let timestamp = Some(std::time::UNIX_EPOCH.into());
                let status = a2a::TaskStatus { timestamp, ..task.status.clone() };
                self.0.tasks.update(Task { status, ..task }).await?;
                self.0.fails_in.store(1, Ordering::Relaxed);
            }
            return Err(A2AError::internal("the disk is full"));
        }
        self.tasks()?.update(serde_json::from_value(json!(task)).unwrap()).await
    }

    async fn get(&self, id: &str) -> Result<Option<Task>, A2AError> {
        self.tasks()?.get(id).await
    }

    async fn list(&self, request: &ListTasksRequest) -> Result<ListTasksResponse, A2AError> {
        self.tasks()?.list(request).await
    }

    async fn begin_cancel(&self, id: &str) -> Result<Task, A2AError> {
        self.tasks()?.begin_cancel(id).await
    }
}

type Config = TaskPushNotificationConfig;

#[async_trait]
impl PushConfigStore for Database {
    async fn save(&self, config: Config) -> Result<Config, A2AError> {
        self.0.push.save(config).await
    }

    async fn get(&self, task_id: &str, id: &str) -> Result<Config, A2AError> {
        self.0.push.get(task_id, id).await
    }

    async fn list(&self, task_id: &str) -> Result<Vec<Config>, A2AError> {
        self.0.push.list(task_id).await
    }

    async fn delete(&self, task_id: &str, id: &str) -> Result<(), A2AError> {
        self.0.push.delete(task_id, id).await
    }

    async fn delete_all(&self, task_id: &str) -> Result<(), A2AError> {
        self.0.push.delete_all(task_id).await
    }
}

pub fn bob(client: &Client) -> Client {
    Client::new(&client.service, client.binding).with("X-Key", "secret-bob")
}

#[tokio::test]
async fn replicas_see_the_same_tasks_with_the_same_owners() {
    let database = Database::default();
    let (one, two) = (database.replica(), database.replica());
    let task = one.ask("chat", "hi").await;
    assert_eq!(two.get(&task).await.unwrap(), task);
    assert_eq!(two.list().await, std::slice::from_ref(&task));
    assert_eq!(code(bob(&two).send(continuing(&task, "done")).await), TASK_NOT_FOUND);
    assert_eq!(bob(&two).list().await, [Value::Null; 0]);
    assert_eq!(said(&two.send(continuing(&task, "done")).await.unwrap()), "true:hi false:And? ");
    assert_eq!(state(&one.get(&task).await.unwrap()), "completed");

    let working = one.send(at_once(text("wait", ""))).await.unwrap();
    assert_eq!(code(two.send(continuing(&working, "hi")).await), UNSUPPORTED);
}

#[tokio::test(start_paused = true)]
async fn a_task_cancelled_on_another_replica_stays_cancelled_and_its_handler_stops() {
    let (database, (desk, server)) = (Database::default(), desk());
    let one = ann(&server.task_store(database.clone()).build().unwrap(), Binding::Rpc);
    let mut stream = one.open("SendStreamingMessage", text("count", "1000")).await;
    let task = stream.next().await.unwrap().unwrap();
    let two = database.replica();
    assert_eq!(code(bob(&two).call("CancelTask", id_of(&task)).await), TASK_NOT_FOUND);
    assert_eq!(state(&two.call("CancelTask", id_of(&task)).await.unwrap()), "canceled");
    desk.go.add_permits(1);
    assert_eq!(stream.rest().await, ["canceled"]);
    tokio::time::sleep(Duration::from_secs(60)).await;
    assert!(desk.runs() < 1000);
    assert_eq!(state(&one.get(&task).await.unwrap()), "canceled");
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_on_another_replica_is_told_of_the_end() {
    let (database, (desk, server)) = (Database::default(), desk());
    let one = ann(&server.task_store(database.clone()).build().unwrap(), Binding::Rpc);
    let two = database.replica();
    let task = one.send(at_once(text("wait", ""))).await.unwrap();
    assert_eq!(code(bob(&two).call("SubscribeToTask", id_of(&task)).await), TASK_NOT_FOUND);
    let mut stream = two.open("SubscribeToTask", id_of(&task)).await;
    assert_eq!(state(&stream.next().await.unwrap().unwrap()), "working");
    desk.go.add_permits(1);
    assert_eq!(stream.rest().await.last().unwrap(), "completed");

    let waiting = one.ask("chat", "hi").await;
    let mut stream = two.open("SubscribeToTask", id_of(&waiting)).await;
    one.call("CancelTask", id_of(&waiting)).await.unwrap();
    let last = [stream.next().await, stream.next().await];
    let states = last.map(|event| state(&event.unwrap().unwrap()));
    assert_eq!(states, ["input-required", "canceled"]);
    assert_eq!(stream.next().await, None);
}

#[tokio::test]
async fn a_stored_task_still_has_its_owner_and_skill() {
    let stored = include_str!("../../xtask/tests/fixtures/stored/chat.task.json");
    let stored: Value = serde_json::from_str(stored).unwrap();
    let database = Database::default();
    let client = database.replica();
    let fresh = client.ask("chat", "hi").await;
    let fresh = TaskStore::get(&database, fresh["id"].as_str().unwrap()).await.unwrap();
    for key in ["version", "skill", "owner"] {
        assert_eq!(json!(fresh)["metadata"]["a2a-card"][key], stored["metadata"]["a2a-card"][key]);
    }
    assert!(!json!(fresh).to_string().contains("secret-"));

    database.create(serde_json::from_value(stored.clone()).unwrap()).await.unwrap();
    assert_eq!(code(bob(&client).get(&stored).await), TASK_NOT_FOUND);
    assert_eq!(
        said(&client.send(continuing(&stored, "done")).await.unwrap()),
        "true:hi false:And? "
    );

    let foreign = json!({"id": "foreign", "contextId": "c", "status": stored["status"]});
    database.create(serde_json::from_value(foreign.clone()).unwrap()).await.unwrap();
    assert_eq!(code(client.get(&foreign).await), TASK_NOT_FOUND);
}

#[tokio::test]
async fn a_store_that_fails_at_any_step_leaks_nothing_and_strands_no_task() {
    for panics in [false, true] {
        let database = Database(Arc::new(Tables { panics, ..Tables::default() }));
        let client = database.replica();
        for step in 1..=5 {
            database.0.fails_in.store(step, Ordering::Relaxed);
            match client.send(text("echo", "hi")).await {
                Ok(task) => assert_eq!(said(&task), "hi", "{step}"),
                Err((_, message)) => assert_eq!(message, "Internal error"),
            }
        }
        database.0.fails_in.store(0, Ordering::Relaxed);
        let tasks = client.list().await;
        assert!(tasks.iter().all(|task| state(task) == "completed"));
        assert!(!json!(tasks).to_string().contains("swordfish"));
        for method in ["GetTask", "ListTasks", "CancelTask", "SubscribeToTask"] {
            database.0.fails_in.store(1, Ordering::Relaxed);
            let params = if method == "ListTasks" { json!({}) } else { id_of(&tasks[0]) };
            assert_eq!(client.call(method, params).await, Err((INTERNAL, "Internal error".into())));
        }
        assert_eq!(said(&client.ask("echo", "again").await), "again");
    }
}

#[tokio::test(start_paused = true)]
async fn the_end_of_a_turn_is_written_again_until_the_store_takes_it() {
    let database = Database::default();
    let client = database.replica();
    database.0.failing_updates.store(2, Ordering::Relaxed);
    assert_eq!(said(&client.ask("echo", "kept").await), "kept");

    database.0.failing_updates.store(usize::MAX, Ordering::Relaxed);
    assert_eq!(code(client.send(text("echo", "lost")).await), INTERNAL);
    tokio::time::sleep(Duration::from_secs(600)).await;
    database.0.failing_updates.store(0, Ordering::Relaxed);
    tokio::time::sleep(Duration::from_secs(10)).await;
    assert_eq!(Vec::from_iter(client.list().await.iter().map(state)), ["failed", "completed"]);
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_was_written_in_spite_of_an_error_still_runs() {
    let database = Database(Arc::new(Tables { writes_anyway: true, ..Tables::default() }));
    let client = database.replica();
    let task = client.ask("chat", "hi").await;
    database.0.failing_updates.store(1, Ordering::Relaxed);
    assert_eq!(state(&client.send(continuing(&task, "done")).await.unwrap()), "completed");
}

#[tokio::test(start_paused = true)]
async fn finished_tasks_leave_first_and_waiting_ones_expire() {
    let client = ann(&desk().1.max_tasks(2).build().unwrap(), Binding::Rpc);
    let waiting = client.ask("chat", "hi").await;
    let finished = client.ask("echo", "hi").await;
    let working = client.send(at_once(text("wait", ""))).await.unwrap();
    assert_eq!(code(client.get(&finished).await), TASK_NOT_FOUND);
    tokio::time::advance(Duration::from_secs(3599)).await;
    assert_eq!(code(client.send(text("echo", "hi")).await), 503);
    assert_eq!(client.get(&waiting).await.unwrap(), waiting);

    tokio::time::sleep(Duration::from_secs(2)).await;
    assert_eq!(state(&client.get(&waiting).await.unwrap()), "canceled");
    assert_eq!(said(&client.ask("echo", "room").await), "room");
    assert_eq!(state(&client.get(&working).await.unwrap()), "working");
    assert_eq!(client.list().await.len(), 2);
}

#[tokio::test(start_paused = true)]
async fn the_default_store_keeps_tasks_for_as_long_as_it_is_told() {
    let day = Duration::from_secs(24 * 60 * 60);
    let client = ann(&desk().1.keep_tasks_for(day).build().unwrap(), Binding::Rpc);
    for sent in [text("echo", ""), text("chat", ""), at_once(text("wait", ""))] {
        client.send(sent).await.unwrap();
    }
    for (wait, expected) in [
        (day / 2, &["completed", "input-required", "working"][..]),
        (day, &["canceled", "working"]),
        (day / 2, &["working"]),
    ] {
        tokio::time::sleep(wait + Duration::from_secs(1)).await;
        let mut states = Vec::from_iter(client.list().await.iter().map(state));
        states.sort();
        assert_eq!(states, expected);
    }
    let for_ever = desk().1.keep_tasks_for(Duration::MAX).build().unwrap();
    assert_eq!(state(&ann(&for_ever, Binding::Rpc).ask("chat", "").await), "input-required");
}

#[tokio::test]
async fn push_settings_leave_with_their_task() {
    let database = Database::default();
    let server = card!(capabilities(push_notifications)).max_tasks(1);
    let service = server.push_notifications(database.clone(), sender()).build().unwrap();
    let client = Client::new(&service, Binding::Rpc);
    let task = client.ask("fine", "").await;
    let config = json!({"taskId": task["id"], "url": "http://127.0.0.1:1/hook"});
    client.call("CreateTaskPushNotificationConfig", config).await.unwrap();
    let count = async || database.0.push.list(task["id"].as_str().unwrap()).await.unwrap().len();
    assert_eq!(count().await, 1);
    client.ask("fine", "").await;
    assert_eq!(count().await, 0);
}
