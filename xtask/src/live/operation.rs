//! The operations that `probe` and `send` call, as 1.0 and 0.3 spell them.

use fluent_uri::pct_enc::{EString, encoder};
use serde_json::{Value, json};

/// Shaped like the ids that servers make, so that they look it up rather than refuse it.
pub const ABSENT_TASK: &str = "00000000-0000-4000-8000-a2aca4d00000";

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    GetTask(&'a str),
    GetTaskWithoutHistory(&'a str),
    CancelTask(&'a str),
    /// To the absent task.
    Subscribe,
    /// Of the absent task.
    ListPushSettings,
    GetExtendedCard,
    Send(&'a Value),
}

impl Operation<'_> {
    /// The method and its parameters.
    pub fn json_rpc(self, is_0_3: bool) -> (&'static str, Value) {
        let (methods, params) = match self {
            Self::GetTask(id) => (["GetTask", "tasks/get"], json!({"id": id})),
            Self::GetTaskWithoutHistory(id) => {
                (["GetTask", "tasks/get"], json!({"id": id, "historyLength": 0}))
            }
            Self::CancelTask(id) => (["CancelTask", "tasks/cancel"], json!({"id": id})),
            Self::Subscribe => {
                (["SubscribeToTask", "tasks/resubscribe"], json!({"id": ABSENT_TASK}))
            }
            Self::ListPushSettings => (
                ["ListTaskPushNotificationConfigs", "tasks/pushNotificationConfig/list"],
                if is_0_3 { json!({"id": ABSENT_TASK}) } else { json!({"taskId": ABSENT_TASK}) },
            ),
            Self::GetExtendedCard => {
                (["GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"], json!({}))
            }
            Self::Send(params) => (["SendMessage", "message/send"], params.clone()),
        };
        (methods[usize::from(is_0_3)], params)
    }

    /// The path, and the body if it is a `POST`.
    pub fn rest(self, is_0_3: bool) -> (String, Option<Value>) {
        let (path, body) = match self {
            Self::GetTask(id) => (format!("/tasks/{}", segment(id)), None),
            Self::GetTaskWithoutHistory(id) => {
                (format!("/tasks/{}?historyLength=0", segment(id)), None)
            }
            Self::CancelTask(id) => (format!("/tasks/{}:cancel", segment(id)), Some(json!({}))),
            // The proto has `GET`, but the .NET and Java SDKs take only the `POST` of the text.
            Self::Subscribe => (format!("/tasks/{ABSENT_TASK}:subscribe"), Some(json!({}))),
            Self::ListPushSettings => {
                (format!("/tasks/{ABSENT_TASK}/pushNotificationConfigs"), None)
            }
            Self::GetExtendedCard => {
                (if is_0_3 { "/card" } else { "/extendedAgentCard" }.into(), None)
            }
            Self::Send(params) => ("/message:send".into(), Some(params.clone())),
        };
        (if is_0_3 { format!("/v1{path}") } else { path }, body)
    }
}

/// `text` as one segment of a path.
pub fn segment(text: &str) -> String {
    let mut encoded = EString::<encoder::Path>::new();
    encoded.encode_str::<encoder::Data>(text);
    encoded.into_string()
}
