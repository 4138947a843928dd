//! What a handler gives back.

use a2a::{Part, TaskState};
use serde::Serialize;
use serde_json::Value;

use super::modes::{JSON, Modes};
use crate::LOG;
use crate::bounds::check_value;
use crate::refusal::INTERNAL_ERROR;

/// A handler's result when a plain value is not enough: parts of a chosen kind, a question for the
/// caller, or a rejection.
#[derive(Debug)]
#[must_use]
pub struct Reply(pub(crate) Outcome);

/// What a handler made of its turn.
#[derive(Debug)]
pub enum Outcome {
    Done(Vec<Item>),
    /// In any other state, with the text of its status.
    Stopped(TaskState, String),
    /// By `Call::ask`.
    Asked(String),
}

/// A part of an answer.
#[derive(Debug)]
pub enum Item {
    Text(String),
    Data(Value),
    /// A value that is no string. The skill's output modes decide its kind of part.
    Json {
        json: String,
        is_bytes: bool,
    },
    File(Part),
}

/// How a turn ends, in A2A's terms.
pub struct Ending {
    pub state: TaskState,
    pub message: Option<String>,
    pub parts: Vec<Part>,
    pub script: Option<String>,
}

impl Reply {
    /// Leaves the task waiting for input. The next message on it comes to the same skill, as a new
    /// input. [`Call::ask`](crate::Call::ask) is simpler for a question with a typed answer.
    pub fn ask(question: impl Into<String>) -> Self {
        Self(Outcome::Stopped(TaskState::InputRequired, question.into()))
    }

    /// As [`ask`](Self::ask), but the task's state says that it needs authentication.
    pub fn needs_auth(text: impl Into<String>) -> Self {
        Self(Outcome::Stopped(TaskState::AuthRequired, text.into()))
    }

    /// Ends the task as rejected: the agent could do it, and will not.
    pub fn reject(why: impl Into<String>) -> Self {
        Self(Outcome::Stopped(TaskState::Rejected, why.into()))
    }

    /// Completes the task with a text part.
    pub fn text(text: impl Into<String>) -> Self {
        Self::done(Item::Text(text.into()))
    }

    /// Completes the task with a data part. A value that JSON cannot hold fails the task. Numbers in
    /// a data part are doubles, so an integer above 2^53 is rounded.
    pub fn data(value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(value) => Self::done(Item::Data(value)),
            Err(error) => Self(Outcome::failed(unwritable(&error))),
        }
    }

    /// Completes the task with a file.
    pub fn file(
        name: impl Into<String>,
        media_type: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) -> Self {
        Self::done(Item::File(
            Part::raw(bytes.into()).with_filename(name).with_media_type(media_type),
        ))
    }

    /// Completes the task with a file that the caller fetches from `url`.
    pub fn file_url(
        name: impl Into<String>,
        media_type: impl Into<String>,
        url: impl Into<String>,
    ) -> Self {
        Self::done(Item::File(Part::url(url).with_filename(name).with_media_type(media_type)))
    }

    /// Joins the parts of both replies, in order. If one of them would not complete the task, as a
    /// question would not, the first such reply is the result and the other is dropped.
    pub fn and(self, other: Self) -> Self {
        Self(match (self.0, other.0) {
            (Outcome::Done(own), Outcome::Done(more)) => {
                Outcome::Done(own.into_iter().chain(more).collect())
            }
            (Outcome::Done(_), stopped) | (stopped, _) => stopped,
        })
    }

    fn done(item: Item) -> Self {
        Self(Outcome::Done(vec![item]))
    }
}

impl Outcome {
    pub fn failed(why: impl Into<String>) -> Self {
        Self::Stopped(TaskState::Failed, why.into())
    }

    /// The cause is for the log alone.
    pub fn internal() -> Self {
        Self::failed(INTERNAL_ERROR)
    }

    pub fn of_json(json: serde_json::Result<String>, is_bytes: bool) -> Self {
        match json {
            Ok(json) => {
                let text = serde_json::from_str(&json);
                Self::Done(vec![text.map_or(Item::Json { json, is_bytes }, Item::Text)])
            }
            Err(error) => Self::failed(unwritable(&error)),
        }
    }

    pub fn waits(&self) -> bool {
        match self {
            Self::Done(_) => false,
            Self::Stopped(state, _) => !state.is_terminal(),
            Self::Asked(_) => true,
        }
    }

    /// A plain task's caller reads only text and files.
    pub fn ending(self, outputs: &Modes, is_plain: bool) -> Ending {
        match self {
            Self::Done(items) => {
                match items.into_iter().map(|it| it.part(outputs, is_plain)).collect() {
                    Ok(parts) => {
                        Ending { state: TaskState::Completed, message: None, parts, script: None }
                    }
                    Err(why) => Ending::failed(why),
                }
            }
            Self::Stopped(state, text) => Ending::stopped(state, text),
            Self::Asked(question) => Ending::stopped(TaskState::InputRequired, question),
        }
    }
}

impl Item {
    fn part(self, outputs: &Modes, is_plain: bool) -> Result<Part, String> {
        let text =
            |text| Part { media_type: outputs.text_type().map(String::from), ..Part::text(text) };
        let unwritable = |error| unwritable(&error);
        Ok(match self {
            Self::Json { json, is_bytes } => match outputs.file_type().filter(|_| is_bytes) {
                Some(media_type) => Part::raw(serde_json::from_str(&json).map_err(unwritable)?)
                    .with_media_type(media_type),
                None if is_plain || !outputs.include(JSON) => text(json),
                None => Self::Data(serde_json::from_str(&json).map_err(unwritable)?)
                    .part(outputs, false)?,
            },
            Self::Data(data) if is_plain => text(data.to_string()),
            Self::Data(data) => {
                check_value(&data).map_err(|problem| format!("the answer {problem}"))?;
                Part::data(data).with_media_type(JSON)
            }
            Self::Text(words) => text(words),
            Self::File(part) => part,
        })
    }
}

impl Ending {
    pub fn stopped(state: TaskState, text: String) -> Self {
        Self { state, message: Some(text), parts: Vec::new(), script: None }
    }

    pub fn failed(why: impl Into<String>) -> Self {
        Self::stopped(TaskState::Failed, why.into())
    }
}

/// Logs the cause, and gives what the caller reads.
fn unwritable(error: &serde_json::Error) -> String {
    tracing::error!(target: LOG, error = ?error.to_string(), "JSON cannot hold the handler's answer");
    INTERNAL_ERROR.into()
}
