//! Harmless calls to one interface.

use a2a_card_core::json::Node;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::rules::values::major_minor;
use a2a_card_core::url::Url;
use fluent_uri::pct_enc::{EString, encoder};
use serde_json::{Value, json};

use super::verdict::Verdict;
use crate::io::http::{Call, MayVisit, NoReply};

/// Shaped like the ids that servers make, so that they look it up rather than refuse it.
const ABSENT_TASK: &str = "00000000-0000-4000-8000-a2aca4d00000";
const TASK_NOT_FOUND: i64 = -32001;
const METHOD_NOT_FOUND: i64 = -32601;
const VERSION_NOT_SUPPORTED: i64 = -32009;

pub(super) struct Interface<'a> {
    url: &'a str,
    binding: &'a str,
    version: &'a str,
    tenant: &'a str,
    may_visit: &'a MayVisit<'a>,
}

/// An operation's JSON-RPC method and REST path, in 1.0 and in 0.3.
struct Operation<'a> {
    methods: [&'a str; 2],
    paths: [&'a str; 2],
    params: Value,
}

struct Answer {
    status: u16,
    /// Null unless the body is JSON.
    body: Value,
}

impl<'a> Interface<'a> {
    pub(super) fn new(interface: &'a Node, may_visit: &'a MayVisit) -> Self {
        let text = |key| interface.text_at(key).unwrap_or_default();
        let version = major_minor(text("protocolVersion")).unwrap_or("1.0");
        Self {
            url: text("url"),
            binding: text("protocolBinding"),
            version,
            tenant: text("tenant"),
            may_visit,
        }
    }

    /// Asks for a task that does not exist, which only an A2A server can say in A2A's words.
    pub(super) fn check_is_live(&self) -> Verdict {
        let Answer { status, body } = match self.call(&Operation {
            methods: ["GetTask", "tasks/get"],
            paths: [&format!("/tasks/{ABSENT_TASK}"), &format!("/v1/tasks/{ABSENT_TASK}")],
            params: json!({"id": ABSENT_TASK}),
        }) {
            Ok(answer) => answer,
            Err(verdict) => return verdict,
        };
        let (name, code) = (self.name(), body["error"]["code"].as_i64());
        let words = body.to_string().to_lowercase().replace(['_', '-', ' '], "");
        let is_json_rpc = self.binding == "JSONRPC";
        // A web framework's own 404 may repeat the path, but does not speak of a task.
        let names_missing_task = words.contains("tasknotfound")
            || words.contains(&format!("task{}notfound", ABSENT_TASK.replace('-', "")));
        match status {
            _ if code == Some(TASK_NOT_FOUND) => Verdict::Fine(format!("{name} is live")),
            404 if !is_json_rpc && names_missing_task => Verdict::Fine(format!("{name} is live")),
            401 | 403 => {
                Verdict::Doubtful(format!("{name} wants credentials, so it could not be tried"))
            }
            _ if matches!(code, Some(METHOD_NOT_FOUND | VERSION_NOT_SUPPORTED))
                || words.contains("versionnotsupported") =>
            {
                Verdict::Failed(format!(
                    "{name} does not speak A2A {}; correct its `protocolVersion`",
                    self.version
                ))
            }
            _ if (is_json_rpc && body["jsonrpc"] == "2.0") || words.contains("a2aprotocol.org") => {
                let said = quoted(body["error"]["message"].as_str().unwrap_or_default());
                Verdict::Doubtful(format!(
                    "{name} answers, but with {said} rather than \"task not found\""
                ))
            }
            _ => Verdict::Failed(format!(
                "{name} answered HTTP {status} with nothing of A2A; check its URL against the server's routes"
            )),
        }
    }

    pub(super) fn check_guards_extended_card(&self) -> Verdict {
        let answer = self.call(&Operation {
            methods: ["GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"],
            paths: ["/extendedAgentCard", "/v1/card"],
            params: json!({}),
        });
        match answer {
            Ok(Answer { body, .. })
                if body.get("result").unwrap_or(&body).get("skills").is_some() =>
            {
                Verdict::Failed(format!(
                    "{} gives its extended card to anyone; require credentials for it",
                    self.name()
                ))
            }
            Ok(_) => Verdict::Fine(format!(
                "{} withholds the extended card without credentials",
                self.name()
            )),
            Err(verdict) => verdict,
        }
    }

    fn name(&self) -> String {
        format!("the {} interface at {}", quoted(self.binding), quoted(self.url))
    }

    fn call(&self, operation: &Operation) -> Result<Answer, Verdict> {
        let name = self.name();
        let era = usize::from(self.version.starts_with("0."));
        let (url, body) = match (self.binding, Url::parse(self.url)) {
            ("JSONRPC", Ok(_)) => {
                let mut params = operation.params.clone();
                if !self.tenant.is_empty() {
                    params["tenant"] = self.tenant.into();
                }
                let request = json!({"jsonrpc": "2.0", "id": 1, "method": operation.methods[era], "params": params});
                (self.url.to_owned(), Some(request.to_string()))
            }
            ("HTTP+JSON", Ok(base)) => {
                let mut tenant = EString::<encoder::Path>::new();
                tenant.encode_str::<encoder::Data>(self.tenant);
                let prefix = format!("{}/{tenant}", base.path.trim_end_matches('/'));
                (
                    format!(
                        "{}{}{}",
                        base.origin,
                        prefix.trim_end_matches('/'),
                        operation.paths[era]
                    ),
                    None,
                )
            }
            ("JSONRPC" | "HTTP+JSON", Err(problem)) => {
                return Err(Verdict::Skipped(format!("{name}, which {problem}")));
            }
            _ => {
                return Err(Verdict::Skipped(format!(
                    "{name}: only JSONRPC and HTTP+JSON are called"
                )));
            }
        };
        let call =
            Call { url: &url, headers: &[("a2a-version", self.version)], body: body.as_deref() };
        match call.send(self.may_visit) {
            Ok(reply) => Ok(Answer {
                status: reply.status.as_u16(),
                body: serde_json::from_slice(&reply.body).unwrap_or_default(),
            }),
            Err(NoReply::Failed(cause)) => Err(Verdict::Failed(format!("{name} is dead: {cause}"))),
            Err(NoReply::Elsewhere(target)) => {
                let origin = quoted(Url::parse(&target).map_or(&target, |url| url.origin));
                Err(Verdict::Skipped(format!(
                    "{name}, which leads to another origin; pass `--allow-origin` with {origin}"
                )))
            }
        }
    }
}
