//! Which skill answers.

use a2a_card::server::{Call, Server};
use serde_json::json;

use crate::agent::{Desk, ann, desk, identify, start};
use crate::client::*;

#[tokio::test]
async fn the_task_comes_first_then_the_messages_metadata_then_the_requests() {
    for binding in BINDINGS {
        let (_, client) = start(binding);
        for key in ["skillId", "skill", "skill_id"] {
            let mut sent = text("", "hi");
            sent["metadata"] = json!({key: "chat"});
            assert_eq!(said(&client.send(sent.clone()).await.unwrap()), "And?");
            sent["message"]["metadata"] = json!({key: "echo"});
            assert_eq!(said(&client.send(sent).await.unwrap()), "hi");
        }
        let task = client.ask("chat", "one").await;
        assert_eq!(state(&client.send(continuing(&task, "two")).await.unwrap()), "input-required");
        let mut last = continuing(&task, "done");
        last["message"]["metadata"] = json!({"skillId": "echo"});
        let done = client.send(last).await.unwrap();
        assert_eq!(said(&done), "true:one false:And? true:two false:And? ");
        assert_eq!(done["history"].as_array().unwrap().len(), 5);
        assert_eq!(code(client.send(continuing(&task, "more")).await), UNSUPPORTED);
    }
}

#[tokio::test]
async fn route_comes_before_the_fallback_and_neither_takes_an_unknown_id() {
    let route = async |call: Call| match call.text() {
        "talk" => Some(Desk::CHAT_SKILL),
        "open" => Some(Desk::OPEN_SKILL),
        "foreign" => Some(one::ECHO_SKILL),
        "panic" => panic!("the password is hunter2"),
        _ => None,
    };
    let service = desk().1.route(route).fallback(Desk::ECHO_SKILL).build().unwrap();
    let (anonymous, ann) = (Client::new(&service, Binding::Rpc), ann(&service, Binding::Rpc));
    assert_eq!(said(&ann.ask("", "talk").await), "And?");
    for unplaced in ["other", "foreign", "open"] {
        assert_eq!(said(&anonymous.ask("", unplaced).await), unplaced);
    }
    assert_eq!(code(ann.send(text("", "open")).await), 401);
    assert_eq!(ann.send(text("", "panic")).await, Err((500, "Internal error".into())));
    assert_eq!(code(ann.send(text("nonesuch", "talk")).await), INVALID_PARAMS);
}

/// Has one public skill.
#[a2a_card::manifest(
    name = "One",
    interface(url = "https://one.example/rpc"),
    security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
    dispatch
)]
pub mod one {
    /// Shares its id with another card's skill.
    #[a2a_card::skill(tags = ["test"])]
    pub fn echo() -> &'static str {
        "only"
    }

    /// Is hidden.
    #[a2a_card::skill(tags = ["test"], extended)]
    fn hidden() {}
}

#[tokio::test]
async fn a_caller_is_told_only_of_the_skills_that_it_can_see() {
    let service = Server::new(one::CARD).authenticate(identify).build().unwrap();
    let anonymous = Client::new(&service, Binding::Rpc);
    assert_eq!(said(&anonymous.ask("", "hi").await), "only");
    let hidden = anonymous.send(text("hidden", "hi")).await;
    assert_eq!(hidden, anonymous.send(text("nonesuch", "hi")).await);
    assert!(hidden.unwrap_err().1.ends_with("one of: echo"));

    let ann = ann(&service, Binding::Rpc);
    let data = parts("", json!([{"data": "hi"}]));
    assert!(ann.send(data).await.unwrap_err().1.ends_with("one of: echo, hidden"));
    assert_eq!(state(&ann.ask("hidden", "hi").await), "completed");
}
