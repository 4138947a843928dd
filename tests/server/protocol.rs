//! What the spec and real clients expect of a request's form, and of an error's.

use serde_json::json;

use crate::agent::start;
use crate::building::card;
use crate::client::*;
use crate::signatures;

#[tokio::test]
async fn a_reference_to_an_unknown_task_is_ignored() {
    for binding in BINDINGS {
        let mut sent = text("echo", "hi");
        sent["message"]["referenceTaskIds"] = json!(["from-before-a-restart"]);
        assert_eq!(said(&start(binding).1.send(sent).await.unwrap()), "hi");
    }
}

#[tokio::test]
async fn an_error_of_a_streaming_method_is_an_event() {
    for binding in [Binding::Rpc, Binding::Old] {
        let (_, client) = start(binding);
        let twice = client.with("Accept", "application/json").with("Accept", "text/event-stream");
        for client in [&client, &twice, &client.with("Accept", "*/*")] {
            for (method, params, expected) in [
                ("SubscribeToTask", json!({"id": "x"}), TASK_NOT_FOUND),
                ("SendStreamingMessage", text("nonesuch", ""), INVALID_PARAMS),
                ("SendStreamingMessage", json!({"message": 7}), INVALID_PARAMS),
            ] {
                let mut answer = client.open(method, params).await;
                assert_eq!(answer.headers["Content-Type"], "text/event-stream");
                assert_eq!(answer.rest().await, [expected.to_string()]);
            }
        }
        for (client, method, status) in [
            (client.with("Accept", "application/json"), "SendStreamingMessage", 200),
            (twice.clone(), "GetTask", 200),
            (twice.with("X-Key", "guess"), "SendStreamingMessage", 401),
            (twice.with("Authorization", "Bearer secret-sam"), "SendStreamingMessage", 403),
        ] {
            let answer = client
                .open(method, text(if status == 403 { "open" } else { "nonesuch" }, ""))
                .await;
            assert_eq!(answer.headers["Content-Type"], "application/json");
            assert_eq!(answer.status, status);
        }
    }
}

#[tokio::test]
async fn null_is_unset_but_for_data_and_metadata() {
    for binding in [Binding::Rpc, Binding::Rest] {
        let part = json!({"text": "hi", "raw": null, "data": null, "mediaType": null});
        let mut sent = parts("echo", json!([part]));
        for key in ["taskId", "contextId", "extensions", "referenceTaskIds"] {
            sent["message"][key] = json!(null);
        }
        (sent["tenant"], sent["configuration"]) = (json!(null), json!({"returnImmediately": null}));
        sent["message"]["metadata"]["kept"] = json!({"inner": null});
        let task = start(binding).1.send(sent).await.unwrap();
        assert_eq!(said(&task), "hi");
        assert_eq!(task["history"][0]["metadata"]["kept"], json!({"inner": null}));
    }
    let nothing = parts("maybe", json!([{"text": null, "data": null}]));
    assert_eq!(state(&signatures::client().send(nothing).await.unwrap()), "completed");
}

#[tokio::test]
async fn a_parse_error_names_its_field() {
    for binding in BINDINGS {
        let mut sent = text("echo", "hi");
        sent["message"]["contextId"] = json!(["x".repeat(10_000)]);
        let (code, message) = start(binding).1.send(sent).await.unwrap_err();
        assert_eq!(code, INVALID_PARAMS);
        assert!(message.contains("`message.contextId`") && message.len() < 500, "{message}");
    }
    let wrong = start(Binding::Rpc).1.call("ListTasks", json!({"status": "RUNNING"})).await;
    assert!(wrong.unwrap_err().1.contains("`status`"));
}

#[tokio::test]
async fn numbers_out_of_range_are_refused() {
    for binding in [Binding::Rpc, Binding::Rest] {
        let (desk, client) = start(binding);
        let mut sent = text("echo", "hi");
        sent["configuration"] = json!({"historyLength": -5});
        for (method, params, field) in [
            ("ListTasks", json!({"pageSize": 150}), "`pageSize`"),
            ("ListTasks", json!({"historyLength": -5}), "`historyLength`"),
            ("GetTask", json!({"id": "x", "historyLength": -5}), "`historyLength`"),
            ("SendMessage", sent, "`historyLength`"),
        ] {
            let (code, message) = client.call(method, params).await.unwrap_err();
            assert!(code == INVALID_PARAMS && message.contains(field), "{message}");
        }
        assert_eq!(
            client.call("ListTasks", json!({"pageSize": 100})).await.unwrap()["totalSize"],
            0
        );
        assert_eq!(desk.runs(), 0);
    }
}

#[tokio::test]
async fn only_the_cards_versions_are_spoken() {
    const VERSION_NOT_SUPPORTED: i64 = -32009;
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "ListTasks"}).to_string();
    // This binding adds no version of its own.
    let (_, client) = start(Binding::Old);
    for name in ["A2A-Version", "?A2A-Version"] {
        for (verb, path) in [("POST", "/rpc"), ("GET", "/rest/tasks")] {
            for (version, refusal) in
                [("1.0", None), ("1.0.1", None), ("1.1", Some(VERSION_NOT_SUPPORTED))]
            {
                let client = client.with(name, version);
                let mut answer = client.raw(verb, path, "application/json", call.clone()).await;
                assert_eq!(answer.next().await.unwrap().err().map(|(code, _)| code), refusal);
            }
        }
    }
}

#[tokio::test]
async fn an_interface_of_version_0_3_0_is_served() {
    let server = card!(interface(url = "https://a.example/v0", protocol_version = "0.3.0"));
    let client = Client::new(&server.build().unwrap(), Binding::Old);
    assert_eq!(said(&client.ask("double", "4").await), "8");
}

#[test]
fn a_0_3_interface_that_cannot_be_served_fails_the_build_however_it_is_spelt() {
    let short = card!(interface(url = "https://a.example/rpc/", protocol_version = "0.3"));
    let long = card!(interface(url = "https://a.example/rpc/", protocol_version = "0.3.0"));
    let [short, long] = [short, long].map(|server| server.build().unwrap_err().to_string());
    assert!(long.contains("give it a path of its own"), "{long}");
    assert_eq!(short, long);
}

#[tokio::test]
async fn a_0_3_body_that_its_translation_takes_over_the_limit_gets_json() {
    let (_, client) = start(Binding::Old);
    let message = |words| json!({"messageId": "m", "role": "user", "parts": [{"text": words}]});
    let call = |words: String| {
        let params = json!({"message": message(words)});
        json!({"jsonrpc": "2.0", "id": 7, "method": "message/send", "params": params}).to_string()
    };
    let body = call("x".repeat(10 * 1024 * 1024 - call(String::new()).len()));
    let mut answer = client.raw("POST", "/v0", "application/json", body).await;
    assert_eq!((answer.status, &answer.next_json().await.unwrap()["id"]), (413, &json!(7)));
}
