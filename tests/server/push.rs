//! What a webhook is told, and when.

use a2a_card::server::{Call, Reply, Server};
use a2a_server::{HttpPushSender, HttpPushSenderConfig, InMemoryPushConfigStore};
use axum::http::HeaderMap;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::client::*;

/// Tells of its work.
#[a2a_card::manifest(
    name = "Herald",
    interface(url = "https://herald.example/rpc"),
    interface(url = "https://herald.example/rest", protocol_binding = "HTTP+JSON"),
    capabilities(streaming, push_notifications),
    dispatch
)]
pub mod herald {
    use super::*;

    /// Counts aloud, and asks how far if it is not told.
    #[a2a_card::skill(tags = ["test"])]
    async fn count(up_to: Option<usize>, call: &Call) -> Reply {
        let Some(up_to) = up_to else { return Reply::ask("How far?") };
        for number in 0..up_to {
            call.progress(format!("at {number}")).await;
            call.append(number.to_string()).await;
        }
        Reply::text("end")
    }
}

pub struct Webhook {
    pub url: String,
    received: UnboundedReceiver<(HeaderMap, Value)>,
}

impl Webhook {
    pub async fn start() -> Self {
        let (sender, received) = unbounded_channel();
        let take = async move |headers, axum::Json(event)| drop(sender.send((headers, event)));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let hook = axum::Router::new().route("/", axum::routing::post(take));
        tokio::spawn(axum::serve(listener, hook).into_future());
        Self { url, received }
    }

    /// Each event in brief, up to `last`.
    pub async fn until(&mut self, last: &str) -> Vec<String> {
        let mut events = Vec::new();
        while events.last().is_none_or(|event| event != last) {
            let (_, event) = self.received.recv().await.unwrap();
            events.push(brief(event.as_object().unwrap().values().next().unwrap()));
        }
        events
    }
}

fn client(binding: Binding) -> Client {
    let settings = HttpPushSenderConfig { validate_urls: false, ..Default::default() };
    let sender = HttpPushSender::new(Some(settings));
    let server =
        Server::new(herald::CARD).push_notifications(InMemoryPushConfigStore::new(), sender);
    Client::new(&server.build().unwrap(), binding)
}

pub fn pushing(mut params: Value, settings: Value) -> Value {
    params["configuration"] = json!({"taskPushNotificationConfig": settings});
    params
}

#[tokio::test]
async fn events_are_pushed_in_order() {
    let mut hook = Webhook::start().await;
    let sent = pushing(text("", "20"), json!({"url": hook.url}));
    client(Binding::Rpc).send(sent).await.unwrap();
    let counted = (0..20).flat_map(|number| [format!("at {number}"), number.to_string()]);
    let expected = ["working".into()].into_iter().chain(counted);
    let expected = Vec::from_iter(expected.chain(["end".into(), "completed".into()]));
    assert_eq!(hook.until("completed").await, expected);
}

#[tokio::test]
async fn settings_in_a_message_are_its_tasks_for_every_turn() {
    for binding in [Binding::Rpc, Binding::Rest] {
        let (client, mut hook) = (client(binding), Webhook::start().await);
        let authentication = json!({"scheme": "Bearer", "credentials": "pass"});
        let settings = json!({"url": hook.url, "token": "t", "authentication": authentication});
        let task = client.send(pushing(text("", ""), settings)).await.unwrap();
        let (headers, first) = hook.received.recv().await.unwrap();
        assert_eq!(first["statusUpdate"]["taskId"], task["id"]);
        assert_eq!(headers["A2A-Notification-Token"], "t");
        assert_eq!(headers["Authorization"], "Bearer pass");
        assert_eq!(hook.until("How far?").await, ["How far?"]);

        let list = json!({"taskId": task["id"]});
        let listed = client.call("ListTaskPushNotificationConfigs", list).await.unwrap();
        assert_eq!(listed["configs"][0]["url"], hook.url);
        assert_eq!(listed["configs"][0]["taskId"], task["id"]);

        let mut second = Webhook::start().await;
        let answer = pushing(continuing(&task, "0"), json!({"url": second.url}));
        client.send(answer).await.unwrap();
        assert_eq!(hook.until("completed").await, ["working", "end", "completed"]);
        assert_eq!(second.until("completed").await, ["working", "end", "completed"]);
    }
}

#[tokio::test]
async fn settings_that_cannot_be_kept_refuse_their_message() {
    let sent = pushing(text("", "1"), json!({"url": ""}));
    assert_eq!(code(client(Binding::Rpc).send(sent).await), INVALID_PARAMS);
}
