//! An agent that gives scripted responses, and keeps the requests.

use std::io;
use std::sync::{Arc, Mutex};

use a2a_card::WELL_KNOWN_PATH;
use a2a_card::client::Client;
use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::net::TcpListener;

#[derive(Clone)]
pub struct Seen {
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<Seen>>>);

impl Log {
    pub fn requests(&self) -> Vec<Seen> {
        self.0.lock().unwrap().clone()
    }

    pub fn paths(&self) -> Vec<String> {
        self.requests().iter().map(|seen| seen.uri.path().to_owned()).collect()
    }
}

/// A streaming agent on HTTP+JSON, with `changes` in place of those fields.
pub fn card(changes: Value) -> Value {
    let mut card = json!({
        "supportedInterfaces": [interface("https://mock.example", "HTTP+JSON", "1.0")],
        "capabilities": {"streaming": true},
        "defaultInputModes": ["text/plain"],
        "skills": [{"id": "work"}],
    });
    card.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    card
}

pub fn interface(url: &str, binding: &str, version: &str) -> Value {
    json!({"url": url, "protocolBinding": binding, "protocolVersion": version})
}

pub fn router(card: Value, script: impl Script) -> (Router, Log) {
    let (router, log) = scripted(script);
    (router.route(WELL_KNOWN_PATH, get(Json(card))), log)
}

/// Once the script has run out, a request gets no response.
pub fn scripted(script: impl Script) -> (Router, Log) {
    let (log, script) = (Log::default(), Arc::new(Mutex::new(script.into_iter())));
    let own_log = log.clone();
    let respond = move |uri: Uri, headers: HeaderMap, body: String| async move {
        let body = serde_json::from_str(&body).unwrap_or_default();
        own_log.0.lock().unwrap().push(Seen { uri, headers, body });
        let next = script.lock().unwrap().next();
        match next {
            Some(response) => response,
            None => std::future::pending().await,
        }
    };
    (Router::new().fallback(respond), log)
}

pub trait Script: IntoIterator<Item = Response, IntoIter: Send + 'static> {}
impl<T: IntoIterator<Item = Response, IntoIter: Send + 'static>> Script for T {}

pub async fn agent(changes: Value, script: impl Script) -> (Client, Log) {
    let (router, log) = router(card(changes), script);
    (Client::to(router).await.unwrap(), log)
}

pub async fn streaming(script: impl Script) -> (Client, Log) {
    agent(json!({}), script).await
}

pub async fn polled(script: impl Script) -> (Client, Log) {
    agent(json!({"capabilities": {}}), script).await
}

/// Serves on loopback what `make` gives for its base URL.
pub async fn listen<T>(make: impl FnOnce(&str) -> (Router, T)) -> (String, T) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (router, more) = make(&url);
    tokio::spawn(async { axum::serve(listener, router).await });
    (url, more)
}

pub fn message(text: &str) -> Value {
    json!({"messageId": text, "role": "ROLE_AGENT", "parts": [{"text": text}]})
}

fn status(state: &str, said: &str) -> Value {
    let said = (!said.is_empty()).then(|| message(said));
    json!({"state": format!("TASK_STATE_{state}"), "message": said})
}

pub fn task(state: &str, said: &str, text: &str) -> Value {
    let artifacts =
        (!text.is_empty()).then(|| json!([{"artifactId": "a", "parts": [{"text": text}]}]));
    json!({"id": "t", "contextId": "c", "status": status(state, said), "artifacts": artifacts})
}

pub fn started() -> Value {
    json!({"task": task("WORKING", "", "")})
}

pub fn update(state: &str, said: &str) -> Value {
    json!({"statusUpdate": {"taskId": "t", "contextId": "c", "status": status(state, said)}})
}

pub fn piece(text: &str, append: bool) -> Value {
    let artifact = json!({"artifactId": "a", "parts": [{"text": text}]});
    json!({"artifactUpdate": {"taskId": "t", "contextId": "c", "artifact": artifact, "append": append}})
}

pub fn ok(json: Value) -> Response {
    Json(json).into_response()
}

pub fn hello() -> Response {
    ok(json!({"message": message("hello")}))
}

pub fn refused(status: u16, text: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), text.to_owned()).into_response()
}

pub fn redirect(location: &str) -> Response {
    axum::response::Redirect::temporary(location).into_response()
}

pub enum Then {
    Close,
    Break,
    Hang,
    Repeat(String),
}

pub fn events(events: &[Value], then: Then) -> Response {
    let start = events.iter().map(|event| format!(": ping\r\n\r\ndata: {event}\r\n\r\n")).collect();
    body("text/event-stream; charset=utf-8", start, then)
}

pub fn body(media_type: &str, start: String, then: Then) -> Response {
    let rest = match then {
        Then::Close => stream::empty().boxed(),
        Then::Break => stream::iter([Err(io::Error::other("reset"))]).boxed(),
        Then::Hang => stream::pending().boxed(),
        Then::Repeat(text) => stream::repeat_with(move || Ok(text.clone())).boxed(),
    };
    let body = Body::from_stream(stream::iter([Ok(start)]).chain(rest));
    ([("content-type", media_type)], body).into_response()
}
