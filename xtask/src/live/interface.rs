//! Calls to one interface.

use std::fmt;
use std::time::Duration;

use a2a_card_core::rules::catalog::{REDIRECTED_INTERFACE, UNCLEAR_ANSWER};
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::url::Url;
use serde_json::json;

use super::answer::{Answer, Reason};
use super::claims::{Claims, Listed};
use super::operation::{Operation, segment};
use super::verdict::Verdict;
use crate::io::http::{Call, Client, TIME_LIMIT};
use crate::io::no_reply::NoReply;

#[derive(Clone, Copy)]
pub struct Interface<'a> {
    pub claims: &'a Claims,
    pub listed: &'a Listed,
    client: Client<'a>,
}

impl<'a> Interface<'a> {
    /// The error says why it cannot be called.
    pub fn new(
        claims: &'a Claims,
        listed: &'a Listed,
        client: Client<'a>,
    ) -> Result<Self, Verdict> {
        let interface = Self { claims, listed, client };
        match (listed.binding.as_str(), Url::parse(&listed.url)) {
            ("JSONRPC" | "HTTP+JSON", Ok(_)) => Ok(interface),
            ("JSONRPC" | "HTTP+JSON", Err(problem)) => {
                Err(Verdict::Skipped(format!("{interface}, which {problem}")))
            }
            _ => {
                Err(Verdict::Skipped(format!("{interface}: only JSONRPC and HTTP+JSON are called")))
            }
        }
    }

    pub fn anonymous(self) -> Self {
        Self { client: self.client.anonymous(), ..self }
    }

    pub fn has_headers(&self) -> bool {
        self.client.has_headers_for(&self.listed.url)
    }

    /// Whether it is on an origin that the user has named.
    pub fn may_be_called(&self) -> bool {
        Url::parse(&self.listed.url).is_ok_and(|url| (self.client.may_visit)(&url))
    }

    pub fn is_json_rpc(&self) -> bool {
        self.listed.binding == "JSONRPC"
    }

    /// The SDKs of 0.3 disagree on the bodies and errors of its HTTP+JSON binding.
    pub fn is_0_3_rest(&self) -> bool {
        self.listed.is_before_1_0() && !self.is_json_rpc()
    }

    pub fn call(&self, operation: Operation) -> Answer {
        self.call_within(TIME_LIMIT, operation)
    }

    pub fn call_within(&self, time_limit: Duration, operation: Operation) -> Answer {
        let (url, body) = self.request(operation);
        let extensions = self.claims.required_extensions.as_str();
        let mut headers = vec![("a2a-version", self.listed.version.as_str())];
        if !extensions.is_empty() {
            headers.push(("a2a-extensions", extensions));
            headers.extend(self.listed.is_before_1_0().then_some(("x-a2a-extensions", extensions)));
        }
        if matches!(operation, Operation::Subscribe) {
            headers.push(("accept", "text/event-stream, application/json"));
        }
        let call = Call { url: &url, headers: &headers, body: body.as_deref(), time_limit };
        match self.client.send(&call) {
            Ok(reply) => Answer::read(reply, self.is_json_rpc()),
            Err(no_reply) => Answer::None(no_reply),
        }
    }

    /// The URL, and the body of a `POST`.
    fn request(&self, operation: Operation) -> (String, Option<String>) {
        let Listed { url, tenant, .. } = self.listed;
        if self.is_json_rpc() {
            let (method, mut params) = operation.json_rpc(self.listed.is_before_1_0());
            if !tenant.is_empty() {
                params["tenant"] = tenant.as_str().into();
            }
            let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
            return (url.clone(), Some(request.to_string()));
        }
        let (path, body) = operation.rest(self.listed.is_before_1_0());
        let base = url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
        let prefix = format!("{base}/{}", segment(tenant));
        (format!("{}{path}", prefix.trim_end_matches('/')), body.map(|body| body.to_string()))
    }

    /// For an answer that says the same of any operation. `what` was not checked.
    pub fn obstacle(&self, answer: &Answer, what: &str) -> Option<Verdict> {
        let why = match answer {
            Answer::Redirected(..) => return Some(self.redirected(answer)),
            Answer::None(NoReply::Elsewhere(target)) => format!("it {}", leads_to(target)),
            _ if answer.wants_credentials() => {
                format!("it {}", self.wants_credentials(&answer.evidence()))
            }
            _ if matches!(answer.reason(), Some(Reason::Throttled | Reason::Extension)) => {
                format!("it answered {}", answer.evidence())
            }
            _ => return None,
        };
        Some(Verdict::Skipped(format!("{what} was not checked on {self}: {why}")))
    }

    pub fn wants_credentials(&self, evidence: &str) -> String {
        if self.has_headers() {
            format!("wants credentials other than those given ({evidence})")
        } else if self.client.headers.is_some_and(|headers| !headers.is_empty()) {
            format!("wants credentials ({evidence}), and headers go only to the origin typed")
        } else {
            format!("wants credentials ({evidence}); pass `--header-env` or `--header`")
        }
    }

    pub fn redirected(&self, answer: &Answer) -> Verdict {
        Verdict::failed(
            &REDIRECTED_INTERFACE,
            &format!("the card lists {self}, but it answered a call {}", answer.evidence()),
            "list the final URL, as clients drop the body of a redirected POST or do not follow it",
        )
    }

    /// For an answer to `question` that neither proves nor disproves the card.
    pub fn unclear(&self, answer: &Answer, question: &str) -> Verdict {
        Verdict::doubtful(
            &UNCLEAR_ANSWER,
            &format!("{self} answered {} when asked {question}", answer.evidence()),
            "see the agent's log, and answer with the spec's error",
        )
    }
}

pub fn leads_to(target: &str) -> String {
    let origin = quoted(Url::parse(target).map_or(target, |url| url.origin));
    format!("leads to another origin; pass `--allow-origin` with {origin}")
}

impl fmt::Display for Interface<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "the {} interface at {}",
            quoted(&self.listed.binding),
            quoted(&self.listed.url)
        )?;
        // Two versions may share a URL.
        let mut twins = self.claims.interfaces.iter().filter(|other| other.url == self.listed.url);
        if self.listed.is_before_1_0() && twins.any(|other| !other.is_before_1_0()) {
            out.write_str(" for 0.3")?;
        }
        Ok(())
    }
}
