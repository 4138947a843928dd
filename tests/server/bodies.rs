//! The memory that all requests and all unread responses take is bounded.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::{StreamExt as _, stream};
use http_body_util::BodyExt as _;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::agent::start;
use crate::client::*;

const MIB: usize = 1024 * 1024;

fn stranger(client: &Client) -> Client {
    let key = format!("secret-{}", crate::kept::new_name());
    Client::new(&client.service, client.binding).with("X-Key", &key)
}

/// Starts uploads of different callers that each send so much and then stall. Gives those that are
/// still being read.
async fn stall(client: &Client, count: usize, bytes: usize) -> Vec<JoinHandle<u16>> {
    let (sent, mut uploads) = (Bytes::from(vec![b' '; bytes]), Vec::new());
    for _ in 0..count {
        let body = stream::iter([Ok::<_, Infallible>(sent.clone())]).chain(stream::pending());
        let (client, body) = (stranger(client), Body::from_stream(body));
        let upload =
            async move { client.raw("POST", "/rpc", "application/json", body).await.status };
        uploads.push(tokio::spawn(upload));
    }
    sleep(Duration::from_millis(1)).await;
    for refused in uploads.extract_if(.., |upload| upload.is_finished()) {
        assert_eq!(refused.await.unwrap(), 503);
    }
    uploads
}

#[tokio::test(start_paused = true)]
async fn stalled_uploads_take_only_so_much_and_lose_their_room_to_other_requests() {
    let (_, client) = start(Binding::Rpc);
    let mut large = stall(&client, 40, 10 * MIB - 1).await;
    assert_eq!(large.len(), 12);
    assert_eq!(stall(&client, 1, 9 * MIB).await.len(), 0);
    assert_eq!(state(&client.ask("echo", &"x".repeat(200_000)).await), "completed");

    sleep(Duration::from_secs(1)).await;
    assert_eq!(stall(&client, 1, 9 * MIB).await.len(), 1);
    assert_eq!(large.remove(0).await.unwrap(), 503);
    assert!(!large.iter().any(JoinHandle::is_finished));

    assert_eq!(stall(&client, 1000, MIB / 4).await.len(), 160 * 4);
    assert_eq!(state(&client.ask("echo", &"x".repeat(200_000)).await), "completed");
}

#[tokio::test(start_paused = true)]
async fn uploads_that_drip_lose_their_room_too() {
    let (_, client) = start(Binding::Rpc);
    let sent = Bytes::from(vec![b' '; 10 * MIB - 1000]);
    for _ in 0..12 {
        let drops = stream::repeat(()).then(|()| async {
            sleep(Duration::from_millis(100)).await;
            Bytes::from_static(b" ")
        });
        let body = stream::iter([sent.clone()]).chain(drops).map(Ok::<_, Infallible>);
        let (client, body) = (stranger(&client), Body::from_stream(body));
        tokio::spawn(
            async move { client.raw("POST", "/rpc", "application/json", body).await.status },
        );
    }
    sleep(Duration::from_millis(500)).await;
    assert_eq!(stall(&client, 1, 9 * MIB).await.len(), 0);
    sleep(Duration::from_secs(1)).await;
    assert_eq!(stall(&client, 1, 9 * MIB).await.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_request_counts_until_it_is_answered_and_keeps_its_room() {
    let (desk, client) = start(Binding::Rpc);
    let sender = client.clone();
    let waiting = tokio::spawn(async move { sender.ask("wait", &"x".repeat(9 * MIB)).await });
    sleep(Duration::from_secs(2)).await;
    assert_eq!(stall(&client, 20, 10 * MIB - 1).await.len(), 11);
    desk.go.add_permits(1);
    assert_eq!(said(&waiting.await.unwrap()), "went");
    assert_eq!(stall(&client, 20, 10 * MIB - 1).await.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn one_callers_slow_requests_leave_room_for_anothers_largest() {
    let (desk, ann) = start(Binding::Rpc);
    let mut held = Vec::new();
    for (count, bytes) in [(13, 10 * MIB - 1000), (40, MIB / 4 - 1000)] {
        let call = serde_json::json!({
            "jsonrpc": "2.0", "id": 7, "method": "SendMessage", "params": text("wait", "hi"),
        });
        let body = Bytes::from(call.to_string() + &" ".repeat(bytes));
        let requests = Vec::from_iter((0..count).map(|_| {
            let (ann, body) = (ann.clone(), body.clone());
            tokio::spawn(
                async move { ann.raw("POST", "/rpc", "application/json", body).await.status },
            )
        }));
        sleep(Duration::from_secs(2)).await;
        held.push(requests.iter().filter(|request| !request.is_finished()).count());
    }
    assert_eq!(held, [11, 32]);
    assert_eq!(stall(&ann, 1, 10 * MIB - 1).await.len(), 1);
    desk.go.add_permits(43);
}

#[tokio::test]
async fn a_callers_own_responses_that_have_gone_unread_longest_are_dropped() {
    let (_, client) = start(Binding::Rest);
    // Thirteen of these fit in one caller's share.
    let large = "x".repeat(19 * MIB / 2);
    let bob = stranger(&client);
    let bobs_task = bob.ask("chat", &large).await;
    let mut bobs_answer = bob.open("GetTask", id_of(&bobs_task)).await;
    let task = client.ask("chat", &large).await;
    let mut reader = client.open("SubscribeToTask", id_of(&task)).await.body;
    let mut unread = Vec::new();
    for method in ["SubscribeToTask", "GetTask"].repeat(9) {
        reader.frame().await.unwrap().unwrap();
        unread.push(client.open(method, id_of(&task)).await);
    }
    assert_eq!(said(&client.ask("echo", "small").await), "small");
    let mut last = unread.pop().unwrap();
    assert_eq!(last.next().await, Some(Ok(task)));
    let mut are_kept = Vec::new();
    for answer in &mut unread {
        are_kept.push(answer.body.frame().await.unwrap().is_ok());
    }
    assert_eq!(are_kept, [[false; 6].as_slice(), &[true; 11]].concat());
    assert!(reader.frame().await.unwrap().is_ok());
    assert_eq!(bobs_answer.next().await, Some(Ok(bobs_task)));
}

#[tokio::test]
async fn the_unread_responses_of_all_callers_take_only_so_much() {
    let (_, client) = start(Binding::Rest);
    let mut unread = Vec::new();
    for caller in [stranger(&client), stranger(&client)] {
        // Sixteen of these fit in the budget.
        let task = caller.ask("chat", &"x".repeat(19 * MIB / 2)).await;
        for _ in 0..9 {
            unread.push(caller.open("GetTask", id_of(&task)).await);
        }
    }
    let mut are_kept = Vec::new();
    for answer in &mut unread {
        are_kept.push(answer.body.frame().await.unwrap().is_ok());
    }
    assert_eq!(are_kept, [[false; 2].as_slice(), &[true; 16]].concat());
}
