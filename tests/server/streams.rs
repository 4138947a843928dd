//! Events arrive whole and in order, however they are read.

use std::time::Duration;

use axum::body::Body;
use axum::http::Request;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use serde_json::json;

use crate::agent::start;
use crate::client::*;

fn counted(up_to: usize) -> Vec<String> {
    let numbers = (0..up_to).map(|number| format!("{number} "));
    // The empty piece says that it is the last.
    ["working".into()].into_iter().chain(numbers).chain(["".into(), "completed".into()]).collect()
}

#[tokio::test]
async fn appended_pieces_make_one_artifact_with_or_without_a_reader() {
    for binding in BINDINGS {
        let (desk, client) = start(binding);
        desk.go.add_permits(2);
        let mut stream = client.open("SendStreamingMessage", text("count", "3")).await;
        let mut events = Vec::new();
        while let Some(event) = stream.next().await {
            events.push(event.unwrap());
        }
        assert_eq!(Vec::from_iter(events.iter().map(brief)), counted(3));
        assert_eq!([1, 3].map(|index| events[index]["append"] == true), [false, true]);
        assert_eq!(said(&client.get(&events[0]).await.unwrap()), "0 2 ");

        let evens = String::from_iter((0..200).step_by(2).map(|number| format!("{number} ")));
        assert_eq!(said(&client.ask("count", "200").await), evens);
    }
}

#[tokio::test(start_paused = true)]
async fn the_handler_waits_for_a_slow_reader() {
    let (desk, client) = start(Binding::Rpc);
    desk.go.add_permits(1);
    let mut stream = client.open("SendStreamingMessage", text("count", "200")).await;
    let mut events = Vec::new();
    while let Some(event) = stream.next().await {
        events.push(brief(&event.unwrap()));
        assert!(desk.runs() < events.len() + 64);
        tokio::time::sleep(Duration::from_secs(9)).await;
    }
    assert_eq!(events, counted(200));
}

#[tokio::test(start_paused = true)]
async fn a_reader_that_stalls_is_cut_off_and_the_others_go_on() {
    let (desk, client) = start(Binding::Rest);
    let mut stalled = client.open("SendStreamingMessage", text("count", "200")).await;
    let task = stalled.next().await.unwrap().unwrap();
    let mut other = client.open("SubscribeToTask", id_of(&task)).await;
    desk.go.add_permits(1);
    assert_eq!(other.rest().await, counted(200));
    assert_eq!(stalled.rest().await, [INTERNAL.to_string()]);
}

/// A full socket takes nothing for a long time, however steadily its far end is read.
#[tokio::test(start_paused = true)]
async fn a_reader_behind_a_buffer_is_left_behind_and_misses_no_text() {
    for (up_to, is_each_told) in [(2000, true), (60_000, false)] {
        let (desk, client) = start(Binding::Rpc);
        desk.go.add_permits(1);
        let mut stream =
            client.open("SendStreamingMessage", text("count", &up_to.to_string())).await;
        let mut events = Vec::new();
        while let Some(event) = stream.next().await {
            events.push(event.unwrap());
            if events.len() == 100 {
                tokio::time::sleep(Duration::from_secs(300)).await;
                assert_eq!(desk.runs(), up_to);
            }
        }
        assert_eq!(Vec::from_iter(events.iter().map(brief)) == counted(up_to), is_each_told);
        let pieces = events.iter().filter_map(|it| it["artifact"]["parts"][0]["text"].as_str());
        assert_eq!(String::from_iter(pieces), said(&client.get(&events[0]).await.unwrap()));
        assert_eq!(state(events.last().unwrap()), "completed");
    }
}

#[tokio::test]
async fn an_answer_is_one_part_whose_last_piece_says_so_however_the_turn_ends() {
    let (desk, client) = start(Binding::Rpc);
    desk.go.add_permits(2);
    let whole = client.ask("count", "20000").await;
    assert_eq!(whole["artifacts"][0]["parts"].as_array().unwrap().len(), 1);

    let mut stream = client.open("SendStreamingMessage", text("count", "1000")).await;
    let task = stream.next().await.unwrap().unwrap();
    assert_eq!(brief(&stream.next().await.unwrap().unwrap()), "0 ");
    client.call("CancelTask", id_of(&task)).await.unwrap();
    let mut events = Vec::new();
    while let Some(event) = stream.next().await {
        events.push(event.unwrap());
    }
    let [earlier @ .., last_piece, end] = &events[..] else { panic!("{events:?}") };
    assert!(earlier.iter().all(|event| event["lastChunk"] != true));
    assert_eq!((&last_piece["lastChunk"], brief(last_piece)), (&json!(true), String::new()));
    assert_eq!(state(end), "canceled");
}

#[tokio::test]
async fn a_task_outlives_its_stream() {
    for binding in BINDINGS {
        let (desk, client) = start(binding);
        let mut left = client.open("SendStreamingMessage", text("count", "100")).await;
        let task = left.next().await.unwrap().unwrap();
        drop(left);
        let mut again = client.open("SubscribeToTask", id_of(&task)).await;
        desk.go.add_permits(1);
        assert_eq!(again.rest().await, counted(100));
        assert_eq!(code(client.call("SubscribeToTask", id_of(&task)).await), UNSUPPORTED);
    }
}

#[tokio::test]
async fn a_task_that_nobody_watched_at_first_can_be_followed_to_its_end() {
    for (skill, expected) in [
        ("block", ["working", "went", "completed"].map(String::from).into()),
        ("count", counted(1)),
    ] {
        let (desk, client) = start(Binding::Rpc);
        let task = client.send(at_once(text(skill, "1"))).await.unwrap();
        assert_eq!(client.get(&task).await.unwrap()["history"], task["history"]);
        let mut stream = client.open("SubscribeToTask", id_of(&task)).await;
        desk.go.add_permits(1);
        assert_eq!(stream.rest().await, expected);
        assert_eq!(client.get(&task).await.unwrap()["history"], task["history"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_subscriber_follows_a_waiting_task_into_its_next_turn_or_to_its_end() {
    let (_, client) = start(Binding::Rpc);
    let task = client.ask("chat", "hi").await;
    let mut stream = client.open("SubscribeToTask", id_of(&task)).await;
    client.send(continuing(&task, "done")).await.unwrap();
    assert_eq!(stream.rest().await, ["And?", "working", "true:hi false:And? ", "completed"]);

    let task = client.ask("chat", "hi").await;
    let mut stream = client.open("SubscribeToTask", id_of(&task)).await;
    assert_eq!(stream.rest().await, ["And?", "No input came within an hour."]);
}

/// Over HTTP/1.1, on pipes: sockets would pass the usual limit of 1,024 open files.
#[tokio::test(flavor = "multi_thread")]
async fn a_thousand_streams_at_once_lose_no_event() {
    let (desk, client) = start(Binding::Rpc);
    let params = text("count", "40");
    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage", "params": params});
    let mut readers = Vec::new();
    for _ in 0..1000 {
        let (near, far) = tokio::io::duplex(4096);
        let service = TowerToHyperService::new(client.service.clone());
        tokio::spawn(
            hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(far), service),
        );
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(near)).await.unwrap();
        tokio::spawn(connection);
        let request =
            Request::post("/rpc?A2A-Version=1.0").header("Content-Type", "application/json");
        let response = sender.send_request(request.body(call.to_string()).unwrap()).await.unwrap();
        readers
            .push(tokio::spawn(axum::body::to_bytes(Body::new(response.into_body()), usize::MAX)));
    }
    assert_eq!(desk.runs(), 0);
    desk.go.add_permits(1000);
    for reader in readers {
        let body = String::from_utf8(reader.await.unwrap().unwrap().into()).unwrap();
        let events = body.lines().filter_map(|line| line.strip_prefix("data:")).map(|json| {
            let reply: serde_json::Value = serde_json::from_str(json).unwrap();
            brief(reply["result"].as_object().unwrap().values().next().unwrap())
        });
        assert_eq!(Vec::from_iter(events), counted(40));
    }
}

/// Computes.
#[a2a_card::manifest(
    name = "Mill",
    interface(url = "https://mill.example/rpc"),
    capabilities(streaming),
    dispatch
)]
mod mill {
    pub static READ: std::sync::Barrier = std::sync::Barrier::new(2);

    /// Holds its thread until its progress has been read.
    #[a2a_card::skill(tags = ["test"])]
    async fn grind(call: &a2a_card::server::Call) {
        call.progress("grinding").await;
        tokio::task::block_in_place(|| READ.wait());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn progress_goes_out_while_its_handler_computes() {
    let service = a2a_card::server::Server::new(mill::CARD).build().unwrap();
    let client = Client::new(&service, Binding::Rpc);
    let mut stream = client.open("SendStreamingMessage", text("grind", "")).await;
    stream.next().await;
    assert_eq!(brief(&stream.next().await.unwrap().unwrap()), "grinding");
    mill::READ.wait();
    assert_eq!(stream.rest().await, ["completed"]);
}
