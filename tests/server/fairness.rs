//! One caller cannot take the memory store from the others.

use std::time::Duration;

use a2a_card::server::Server;
use serde_json::Value;

use crate::agent::desk;
use crate::client::*;

/// A store for a hundred tasks by number, and one by bytes, each with the text of such a task.
fn stores() -> [(Server, String); 2] {
    let by_bytes = desk().1.max_store_bytes(100 * 10_000);
    [(desk().1.max_tasks(100), "hi".into()), (by_bytes, "x".repeat(8_500))]
}

fn callers<const N: usize>(server: Server) -> [Client; N] {
    let nobody = Client::new(&server.build().unwrap(), Binding::Rpc);
    std::array::from_fn(|number| nobody.with("X-Key", &format!("secret-{number}")))
}

/// Leaves tasks waiting until one is refused, and gives their number.
async fn fill(client: &Client, words: &str) -> usize {
    for count in 0..=100 {
        match client.send(text("chat", words)).await {
            Ok(task) if state(&task) == "input-required" => {}
            Ok(task) => assert!(said(&task).contains("no room"), "{task}"),
            Err(refusal) => {
                assert_eq!(refusal.0, 503);
                return count;
            }
        }
    }
    panic!("no task was refused");
}

async fn finish(client: &Client, words: &str, count: usize) -> Vec<Value> {
    let mut tasks = Vec::new();
    for _ in 0..count {
        // The task holds the text twice.
        tasks.push(client.ask("echo", &words[..words.len() / 2]).await);
        assert_eq!(state(tasks.last().unwrap()), "completed");
    }
    tasks
}

async fn kept(client: &Client, tasks: &[Value]) -> usize {
    let mut count = 0;
    for task in tasks {
        count += usize::from(client.get(task).await.is_ok());
    }
    count
}

#[tokio::test]
async fn a_lone_caller_gets_most_of_the_store_and_the_next_ones_still_get_in() {
    for (server, words) in stores() {
        let [ann, bob, cid] = callers(server);
        assert!((85..=89).contains(&fill(&ann, &words).await));
        assert!((8..=12).contains(&fill(&bob, &words).await));
        assert_eq!(said(&cid.ask("echo", "room").await), "room");
    }
}

#[tokio::test]
async fn a_flood_of_tasks_that_finish_pushes_out_only_its_own() {
    for (server, words) in stores() {
        let [ann, bob] = callers(server);
        let bobs = finish(&bob, &words, 30).await;
        let anns = finish(&ann, &words, 200).await;
        assert_eq!(kept(&bob, &bobs).await, 30);
        assert_eq!((kept(&ann, &anns[..125]).await, kept(&ann, &anns[135..]).await), (0, 65));
        // Bob's new tasks take their room from Ann too.
        finish(&bob, &words, 10).await;
        assert_eq!(kept(&bob, &bobs).await, 30);
    }
}

#[tokio::test]
async fn a_flood_of_tasks_that_wait_is_refused_before_another_callers_task_leaves() {
    for (server, words) in stores() {
        let [ann, bob] = callers(server);
        let bobs = finish(&bob, &words, 30).await;
        assert!((65..=72).contains(&fill(&ann, &words).await));
        assert_eq!(kept(&bob, &bobs).await, 30);
        finish(&bob, &words, 100).await;
    }
}

#[tokio::test]
async fn the_old_tasks_of_many_small_callers_keep_no_newcomer_out() {
    for (server, words) in stores() {
        let [newcomer, others @ ..] = callers::<111>(server);
        let mut tasks = Vec::new();
        for other in &others {
            tasks.push(finish(other, &words, 1).await);
        }
        assert!((50..=52).contains(&fill(&newcomer, &words).await));
        assert_eq!(kept(&others[50], &tasks[50]).await, 0);
        assert_eq!(kept(&others[70], &tasks[70]).await, 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_expires_in_a_full_share_however_long_its_context_is_as_json() {
    for character in ["\"", "\u{1}"] {
        let [ann, bob] = callers(desk().1.max_store_bytes(200_000));
        let mut sent = text("chat", "hi");
        sent["message"]["contextId"] = character.repeat(5000).into();
        let (anns, bobs) = (ann.send(sent).await.unwrap(), bob.ask("chat", "hi").await);
        tokio::time::sleep(Duration::from_secs(60)).await;
        fill(&ann, &"x".repeat(1000)).await;
        let mut ends = [
            ann.open("SubscribeToTask", id_of(&anns)).await,
            bob.open("SubscribeToTask", id_of(&bobs)).await,
        ];
        let started = tokio::time::Instant::now();
        for end in &mut ends {
            assert_eq!(end.rest().await.last().unwrap(), "No input came within an hour.");
        }
        assert!(started.elapsed() < Duration::from_secs(3600), "they expire at the first try");
    }
}
