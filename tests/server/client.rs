//! A client for each binding, which gives every answer in one shape.

use a2a_card::server::Service;
use axum::body::Body;
use axum::http::{HeaderMap, Request, Response};
use http_body_util::BodyExt as _;
use serde_json::{Value, json};
use tower_service::Service as _;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Rpc,
    Rest,
    /// JSON-RPC in A2A 0.3. Calls are written as 1.0's all the same.
    Old,
}

pub const BINDINGS: [Binding; 3] = [Binding::Rpc, Binding::Rest, Binding::Old];

pub const TASK_NOT_FOUND: i64 = -32001;
pub const NOT_CANCELABLE: i64 = -32002;
pub const NO_PUSH: i64 = -32003;
pub const UNSUPPORTED: i64 = -32004;
pub const WRONG_CONTENT_TYPE: i64 = -32005;
pub const INVALID_PARAMS: i64 = -32602;
pub const INTERNAL: i64 = -32603;

#[derive(Clone)]
pub struct Client {
    pub service: Service,
    pub binding: Binding,
    /// A name that starts with `?` is a query parameter.
    headers: Vec<(String, String)>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Body,
}

/// The result, or else an A2A error's code or an HTTP status, and the message.
pub type Outcome = Result<Value, (i64, String)>;

pub fn text(skill: &str, text: &str) -> Value {
    parts(skill, json!([{"text": text}]))
}

pub fn parts(skill: &str, parts: Value) -> Value {
    let metadata = if skill.is_empty() { json!({}) } else { json!({"skillId": skill}) };
    json!({"message": {"messageId": "m", "role": "ROLE_USER", "parts": parts, "metadata": metadata}})
}

pub fn continuing(task: &Value, words: &str) -> Value {
    let mut params = text("", words);
    params["message"]["taskId"] = task["id"].clone();
    params
}

pub fn at_once(mut params: Value) -> Value {
    params["configuration"] = json!({"returnImmediately": true});
    params
}

pub fn id_of(task: &Value) -> Value {
    json!({"id": task["id"]})
}

/// Such as `input-required`, in either version.
pub fn state(task: &Value) -> String {
    let state = task["status"]["state"].as_str().unwrap_or_else(|| panic!("no state in {task}"));
    state.trim_start_matches("TASK_STATE_").to_lowercase().replace('_', "-")
}

/// The text of a task's answer, or else of its status.
pub fn said(task: &Value) -> String {
    let parts = task["artifacts"][0]["parts"].as_array();
    let parts = parts.or(task["status"]["message"]["parts"].as_array());
    parts.into_iter().flatten().filter_map(|part| part["text"].as_str()).collect()
}

#[track_caller]
pub fn code(outcome: Outcome) -> i64 {
    outcome.unwrap_err().0
}

impl Client {
    pub fn new(service: &Service, binding: Binding) -> Self {
        Self { service: service.clone(), binding, headers: Vec::new() }
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.into(), value.into()));
        client
    }

    pub async fn send(&self, params: Value) -> Outcome {
        self.call("SendMessage", params).await
    }

    pub async fn ask(&self, skill: &str, words: &str) -> Value {
        self.send(text(skill, words)).await.unwrap()
    }

    pub async fn get(&self, task: &Value) -> Outcome {
        self.call("GetTask", id_of(task)).await
    }

    pub async fn list(&self) -> Vec<Value> {
        // 0.3 has no list.
        let client = Self { binding: Binding::Rpc, ..self.clone() };
        client.call("ListTasks", json!({})).await.unwrap()["tasks"].as_array().unwrap().clone()
    }

    /// The result, or a stream's first event.
    pub async fn call(&self, method: &str, params: Value) -> Outcome {
        self.open(method, params).await.next().await.unwrap()
    }

    pub async fn open(&self, method: &str, params: Value) -> Answer {
        let rpc = |path: &str, method: &str, params: Value| {
            let call = json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params});
            ("POST", path.to_owned(), call.to_string())
        };
        let (verb, path, body) = match self.binding {
            Binding::Rpc => rpc("/rpc", method, params),
            Binding::Old => rpc("/v0", old_method(method), old_params(params)),
            Binding::Rest => rest(method, &params),
        };
        self.raw(verb, &path, "application/json", body).await
    }

    pub async fn raw(&self, verb: &str, path: &str, kind: &str, body: impl Into<Body>) -> Answer {
        let (mut request, mut path) = (Request::builder().method(verb), path.to_owned());
        if self.binding != Binding::Old {
            request = request.header("A2A-Version", "1.0");
        }
        if !kind.is_empty() {
            request = request.header("Content-Type", kind);
        }
        for (name, value) in &self.headers {
            match name.strip_prefix('?') {
                Some(name) => {
                    path +=
                        &format!("{}{name}={value}", if path.contains('?') { '&' } else { '?' });
                }
                None => request = request.header(name, value),
            }
        }
        let request = request.uri(path).body(body.into()).unwrap();
        let Ok(response) = self.service.clone().call(request).await;
        Answer::from(response.map(Body::new))
    }
}

fn old_method(method: &str) -> &str {
    match method {
        "SendMessage" => "message/send",
        "SendStreamingMessage" => "message/stream",
        "GetTask" => "tasks/get",
        "CancelTask" => "tasks/cancel",
        "SubscribeToTask" => "tasks/resubscribe",
        "CreateTaskPushNotificationConfig" => "tasks/pushNotificationConfig/set",
        "GetTaskPushNotificationConfig" => "tasks/pushNotificationConfig/get",
        "ListTaskPushNotificationConfigs" => "tasks/pushNotificationConfig/list",
        "DeleteTaskPushNotificationConfig" => "tasks/pushNotificationConfig/delete",
        "GetExtendedAgentCard" => "agent/getAuthenticatedExtendedCard",
        other => other,
    }
}

fn old_params(mut params: Value) -> Value {
    if let Some(role) = params.pointer_mut("/message/role").filter(|role| **role == "ROLE_USER") {
        *role = json!("user");
    }
    if params["configuration"]["returnImmediately"] == true {
        params["configuration"] = json!({"blocking": false});
    }
    params
}

fn rest(method: &str, params: &Value) -> (&'static str, String, String) {
    let [id, task_id] = ["id", "taskId"].map(|key| params[key].as_str().unwrap_or_default());
    let configs = format!("tasks/{task_id}/pushNotificationConfigs");
    let pairs = params.as_object().unwrap().iter().filter(|(key, _)| *key != "id");
    let pairs = pairs.map(|(key, value)| format!("{key}={}&", value.to_string().trim_matches('"')));
    let (verb, path) = match method {
        "SendMessage" => ("POST", "message:send".into()),
        "SendStreamingMessage" => ("POST", "message:stream".into()),
        "GetTask" => ("GET", format!("tasks/{id}?{}", String::from_iter(pairs))),
        "ListTasks" => ("GET", format!("tasks?{}", String::from_iter(pairs))),
        "CancelTask" => ("POST", format!("tasks/{id}:cancel")),
        "SubscribeToTask" => ("GET", format!("tasks/{id}:subscribe")),
        "CreateTaskPushNotificationConfig" => ("POST", configs),
        "ListTaskPushNotificationConfigs" => ("GET", configs),
        "GetTaskPushNotificationConfig" => ("GET", format!("{configs}/{id}")),
        "DeleteTaskPushNotificationConfig" => ("DELETE", format!("{configs}/{id}")),
        "GetExtendedAgentCard" => ("GET", "extendedAgentCard".into()),
        _ => panic!("no method {method}"),
    };
    (verb, format!("/rest/{path}"), if verb == "POST" { params.to_string() } else { String::new() })
}

impl From<Response<Body>> for Answer {
    fn from(response: Response<Body>) -> Self {
        let (head, body) = response.into_parts();
        Self { status: head.status.as_u16(), headers: head.headers, body }
    }
}

impl Answer {
    /// The body as it came, or a stream's next event.
    pub async fn next_json(&mut self) -> Option<Value> {
        loop {
            // A large event comes in several frames.
            let mut bytes = Vec::new();
            while !bytes.ends_with(b"\n\n")
                && let Some(frame) = self.body.frame().await
            {
                bytes.extend_from_slice(&frame.unwrap().into_data().unwrap());
            }
            let text = Some(std::str::from_utf8(&bytes).unwrap()).filter(|it| !it.is_empty())?;
            let data = text.lines().find_map(|line| line.strip_prefix("data:"));
            if let Some(json) = data.or((!text.starts_with(':')).then_some(text)) {
                return Some(serde_json::from_str(json).unwrap_or_else(|_| panic!("{text}")));
            }
        }
    }

    /// The same, out of its envelope.
    pub async fn next(&mut self) -> Option<Outcome> {
        let reply = self.next_json().await?;
        if let Some(error) = reply.get("error") {
            let details = error["details"].as_array().and_then(|details| details.last());
            let reason = details.and_then(|detail| detail["reason"].as_str());
            let code = match (self.status, reason.and_then(a2a::reason_to_error_code)) {
                (_, Some(code)) => code.into(),
                (200, _) => error["code"].as_i64().unwrap(),
                (status, _) => status.into(),
            };
            return Some(Err((code, error["message"].as_str().unwrap().to_owned())));
        }
        let result = reply.get("result").unwrap_or(&reply);
        let wrapped =
            ["task", "statusUpdate", "artifactUpdate"].iter().find_map(|key| result.get(key));
        let result = wrapped.unwrap_or(result);
        crate::kept::note(result);
        Some(Ok(result.clone()))
    }

    /// Each further event, as its text or else its state.
    pub async fn rest(&mut self) -> Vec<String> {
        let mut events = Vec::new();
        while let Some(event) = self.next().await {
            events.push(event.map_or_else(|(code, _)| code.to_string(), |event| brief(&event)));
        }
        events
    }
}

pub fn brief(event: &Value) -> String {
    let piece = event["artifact"]["parts"][0]["text"].as_str().map(String::from);
    piece.or(Some(said(event)).filter(|text| !text.is_empty())).unwrap_or_else(|| state(event))
}
