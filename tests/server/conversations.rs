//! What a handler reads of the other tasks in its context.

use a2a_card::server::{Call, Reply, Server, Turn};
use serde_json::{Value, json};

use crate::agent::{ann, identify};
use crate::client::*;
use crate::kept::Kept as _;
use crate::stores::Database;

/// Writes letters.
#[a2a_card::manifest(
    name = "Writer",
    interface(url = "https://writer.example/rpc"),
    interface(url = "https://writer.example/rest", protocol_binding = "HTTP+JSON"),
    interface(url = "https://writer.example/v0", protocol_version = "0.3"),
    security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
    dispatch
)]
mod writer {
    use super::*;

    /// Drafts, and asks whether that will do.
    #[a2a_card::skill(tags = ["test"])]
    async fn write(call: &Call) -> Reply {
        match call.text() {
            "yes" => Reply::text("sent"),
            "fail" => Reply::fail("out of ink"),
            "reject" => Reply::reject("never"),
            subject => {
                call.append(format!("draft {subject}")).await;
                Reply::ask("Good?")
            }
        }
    }

    /// Tells of the conversation.
    #[a2a_card::skill(tags = ["test"])]
    async fn recall(call: &Call) -> String {
        let turns = call.conversation().await;
        let from = |turn: &Turn| if turn.is_from_caller() { '>' } else { '<' };
        turns.iter().map(|turn| format!("{}{}", from(turn), turn.text())).collect()
    }
}

fn writer() -> Server {
    Server::new(writer::CARD).authenticate(identify)
}

/// With this run's store, and with a user's.
fn servers() -> [Server; 2] {
    [writer().kept(), writer().task_store(Database::default())]
}

/// Starts a task in the context of `other`.
async fn beside(client: &Client, other: &Value, skill: &str, words: &str) -> Value {
    let mut sent = text(skill, words);
    sent["message"]["contextId"] = other["contextId"].clone();
    client.send(sent).await.unwrap()
}

async fn recall(client: &Client, other: &Value) -> String {
    said(&beside(client, other, "recall", "?").await)
}

#[tokio::test]
async fn a_draft_comes_before_its_question_and_tasks_that_overlap_are_interleaved() {
    for server in servers() {
        let client = ann(&server.build().unwrap(), Binding::Rpc);
        let first = client.ask("write", "a").await;
        let second = beside(&client, &first, "write", "b").await;
        for (task, words) in [(&first, "c"), (&second, "yes"), (&first, "yes")] {
            client.send(continuing(task, words)).await.unwrap();
        }
        let expected = ">a<draft a<Good?>b<draft b<Good?>c<draft c<Good?>yes<sent>yes<sent";
        assert_eq!(recall(&client, &first).await, expected);
    }
}

#[tokio::test]
async fn a_failure_is_left_out_and_a_late_cancel_moves_nothing() {
    for server in servers() {
        let client = ann(&server.build().unwrap(), Binding::Rpc);
        let cancelled = client.ask("write", "a").await;
        let failed = beside(&client, &cancelled, "write", "b").await;
        assert_eq!(state(&client.send(continuing(&failed, "fail")).await.unwrap()), "failed");
        beside(&client, &cancelled, "write", "reject").await;
        client.call("CancelTask", id_of(&cancelled)).await.unwrap();
        let expected = ">a<draft a>b<draft b<Good?>fail>reject<never";
        assert_eq!(recall(&client, &cancelled).await, expected);
    }
}
