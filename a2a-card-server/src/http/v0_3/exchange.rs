//! One 0.3 call: its request as a 1.0 one, and the answer to that as 0.3's.

use a2a_card_core::rules::finding::quoted;
use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, Request, Response};
use http_body_util::BodyExt as _;
use serde_json::{Value, json};

use super::downward;
use super::upward::{self, Fault};
use crate::http::response::{Body, json_response, whole};

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const PUSH_NOT_SUPPORTED: i64 = -32003;
const UNSUPPORTED_OPERATION: i64 = -32004;
const NO_EXTENDED_CARD: i64 = -32007;
/// 1.0's, which 0.3 does not have.
const EXTENSION_REQUIRED: i64 = -32008;

const EVENT_STREAM: &str = "text/event-stream";
const GET_EXTENDED_CARD: &str = "GetExtendedAgentCard";

#[derive(Clone, Default)]
pub struct Exchange {
    id: Value,
    method: &'static str,
    /// 0.3's clients read nothing else in answer to a streaming method, not even an error.
    takes_only_events: bool,
}

pub struct Refusal(i64, String);

impl Exchange {
    /// Makes `request` a 1.0 one. `headers` are those that the caller sent.
    pub fn translate(
        &mut self,
        headers: &HeaderMap,
        request: &mut Request<Bytes>,
    ) -> Result<(), Refusal> {
        self.takes_only_events = headers.get(ACCEPT).is_some_and(|accept| accept == EVENT_STREAM);
        let params = self.read(request.body())?;
        let mut call = json!({"jsonrpc": "2.0", "id": self.id, "method": self.method});
        call["params"] = params;
        *request.body_mut() = bytes(&call).into();
        request.headers_mut().insert("a2a-version", HeaderValue::from_static("1.0"));
        for extensions in headers.get_all("x-a2a-extensions") {
            request.headers_mut().append("a2a-extensions", extensions.clone());
        }
        Ok(())
    }

    fn read(&mut self, body: &[u8]) -> Result<Value, Refusal> {
        let mut call: Value = serde_json::from_slice(body)
            .map_err(|error| Refusal(PARSE_ERROR, format!("the body is not JSON: {error}")))?;
        let params = call.get_mut("params").map(Value::take).unwrap_or_default();
        let id = &call["id"];
        let has_good_id = id.is_string() || id.is_i64() || id.is_null();
        self.id = if has_good_id { id.clone() } else { Value::Null };
        let method = call["method"].as_str().filter(|_| has_good_id && call["jsonrpc"] == "2.0");
        let method = method.ok_or_else(|| {
            let shape = r#"{"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {…}}"#;
            Refusal(INVALID_REQUEST, format!("a request is one object such as {shape}"))
        })?;
        let translated;
        (self.method, translated) = match method {
            "message/send" => ("SendMessage", upward::send(params)),
            "message/stream" => ("SendStreamingMessage", upward::send(params)),
            "tasks/get" => ("GetTask", upward::task_query(params, &["historyLength"])),
            "tasks/cancel" => ("CancelTask", upward::task_query(params, &["metadata"])),
            "tasks/resubscribe" => ("SubscribeToTask", upward::task_query(params, &[])),
            "agent/getAuthenticatedExtendedCard" => (GET_EXTENDED_CARD, Ok(json!({}))),
            "tasks/pushNotificationConfig/set"
            | "tasks/pushNotificationConfig/get"
            | "tasks/pushNotificationConfig/list"
            | "tasks/pushNotificationConfig/delete" => ("", Err(Fault::NoPush)),
            _ => {
                let message =
                    format!("this address speaks A2A 0.3, which has no {}", quoted(method));
                return Err(Refusal(METHOD_NOT_FOUND, message));
            }
        };
        translated.map_err(|fault| match fault {
            Fault::InvalidParams(problem) => Refusal(INVALID_PARAMS, problem.into()),
            Fault::NoPush => {
                Refusal(PUSH_NOT_SUPPORTED, "the agent sends no push notifications on 0.3".into())
            }
        })
    }

    pub fn refuse(&self, Refusal(code, message): Refusal) -> Response<Body> {
        let error = json!({"code": code, "message": message});
        let reply = json!({"jsonrpc": "2.0", "id": self.id, "error": error});
        self.finish(json_response(String::new()).into_parts().0, &reply)
    }

    pub async fn answer(self, response: Response<Body>) -> Response<Body> {
        let (head, body) = response.into_parts();
        if head.headers.get(CONTENT_TYPE).is_some_and(|media_type| media_type == EVENT_STREAM) {
            let events = body.map_frame(move |frame| frame.map_data(|event| self.event(event)));
            return Response::from_parts(head, events.boxed_unsync());
        }
        let body = body.collect().await.map(|body| body.to_bytes()).unwrap_or_default();
        match self.reply(&body) {
            Some(reply) => self.finish(head, &reply),
            // Only the SDK's own limit on a body, which a translation may pass, is not JSON.
            None => Response::from_parts(head, whole(body.into())),
        }
    }

    /// The SDK writes each event as one frame. Its id is left out, as 0.3's Python client would
    /// then take each keep-alive comment for an empty event.
    fn event(&self, event: Bytes) -> Bytes {
        let mut lines = event.split(|&byte| byte == b'\n');
        let reply = lines.find_map(|line| self.reply(line.strip_prefix(b"data:")?));
        reply.map_or(event, |reply| as_event(&reply).into())
    }

    fn reply(&self, json: &[u8]) -> Option<Value> {
        let mut reply: Value = serde_json::from_slice(json).ok()?;
        reply.get_mut("result").into_iter().for_each(downward::result);
        if let Some(error) = reply.get_mut("error") {
            let code = match error["code"].as_i64()? {
                EXTENSION_REQUIRED => INVALID_REQUEST,
                UNSUPPORTED_OPERATION if self.method == GET_EXTENDED_CARD => NO_EXTENDED_CARD,
                code => code,
            };
            *error = json!({"code": code, "message": error["message"]});
        }
        Some(reply)
    }

    fn finish(&self, mut head: http::response::Parts, reply: &Value) -> Response<Body> {
        head.headers.remove(CONTENT_LENGTH);
        let is_streaming = matches!(self.method, "SendStreamingMessage" | "SubscribeToTask");
        let body = if is_streaming && self.takes_only_events {
            head.headers.insert(CONTENT_TYPE, HeaderValue::from_static(EVENT_STREAM));
            as_event(reply)
        } else {
            bytes(reply)
        };
        Response::from_parts(head, whole(body.into()))
    }
}

fn as_event(reply: &Value) -> Vec<u8> {
    [b"data: ", &bytes(reply)[..], b"\n\n"].concat()
}

fn bytes(json: &Value) -> Vec<u8> {
    serde_json::to_vec(json).expect("a `Value` has text keys")
}
