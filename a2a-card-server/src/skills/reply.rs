//! What a handler gives back.

use a2a::{Part, TaskState};
use serde::Serialize;
use serde_json::Value;

use super::modes::{JSON, Modes};
use crate::LOG;
use crate::bounds::{MOST_DEPTH, is_too_deep};
use crate::refusal::INTERNAL_ERROR;

/// An answer that is more than a plain value: a question back, or a part of a chosen kind.
#[derive(Debug)]
#[must_use]
pub struct Reply(pub(crate) Outcome);

/// What a handler made of its turn.
#[derive(Debug)]
pub enum Outcome {
    Done(Option<Piece>),
    /// A value that is no string, as JSON. The skill's output modes decide its kind of part.
    Json(String),
    Ask(String),
    Failed(String),
}

/// How a turn ends, in A2A's terms.
pub struct Ending {
    pub state: TaskState,
    pub message: Option<String>,
    pub parts: Vec<Part>,
    pub script: Option<String>,
}

/// A part of an answer.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    Data(Value),
    File { name: String, media_type: String, bytes: Vec<u8> },
    Link { name: String, media_type: String, url: String },
}

impl Reply {
    /// Leaves the task waiting for input. The next message on it comes to the same skill.
    pub fn ask(question: impl Into<String>) -> Self {
        Self(Outcome::Ask(question.into()))
    }

    /// Completes the task with a text part.
    pub fn text(text: impl Into<String>) -> Self {
        Self::done(Piece::Text(text.into()))
    }

    /// Completes the task with a data part. A value that JSON cannot hold fails the task.
    pub fn data(value: impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(value) => Self::done(Piece::Data(value)),
            Err(error) => Self(Outcome::unwritable(&error)),
        }
    }

    /// Completes the task with a file.
    pub fn file(
        name: impl Into<String>,
        media_type: impl Into<String>,
        bytes: impl Into<Vec<u8>>,
    ) -> Self {
        let (name, media_type, bytes) = (name.into(), media_type.into(), bytes.into());
        Self::done(Piece::File { name, media_type, bytes })
    }

    /// Completes the task with a file that the caller fetches from `url`.
    pub fn file_url(
        name: impl Into<String>,
        media_type: impl Into<String>,
        url: impl Into<String>,
    ) -> Self {
        Self::done(Piece::Link {
            name: name.into(),
            media_type: media_type.into(),
            url: url.into(),
        })
    }

    fn done(piece: Piece) -> Self {
        Self(Outcome::Done(Some(piece)))
    }
}

impl Ending {
    fn new(state: TaskState, message: Option<String>) -> Self {
        Self { state, message, parts: Vec::new(), script: None }
    }

    pub fn failed(why: impl Into<String>) -> Self {
        Self::new(TaskState::Failed, Some(why.into()))
    }
}

impl Outcome {
    pub fn ending(self, outputs: &Modes) -> Ending {
        let text =
            |text| Part { media_type: outputs.text_type().map(String::from), ..Part::text(text) };
        let part = match self {
            Self::Ask(question) => return Ending::new(TaskState::InputRequired, Some(question)),
            Self::Failed(why) => return Ending::failed(why),
            Self::Json(json) if outputs.include(JSON) => {
                let data =
                    serde_json::from_str(&json).map(|data| Self::Done(Some(Piece::Data(data))));
                return data.unwrap_or_else(|error| Self::unwritable(&error)).ending(outputs);
            }
            Self::Done(Some(Piece::Data(data))) if is_too_deep(&data) => {
                return Ending::failed(format!("the answer is nested over {MOST_DEPTH} deep"));
            }
            Self::Json(json) => Some(text(json)),
            Self::Done(piece) => piece.map(|piece| match piece {
                Piece::Text(words) => text(words),
                Piece::Data(value) => Part::data(value).with_media_type(JSON),
                Piece::Link { name, media_type, url } => {
                    Part::url(url).with_filename(name).with_media_type(media_type)
                }
                Piece::File { name, media_type, bytes } => {
                    Part::raw(bytes).with_filename(name).with_media_type(media_type)
                }
            }),
        };
        Ending { parts: Vec::from_iter(part), ..Ending::new(TaskState::Completed, None) }
    }

    /// The cause is for the log alone.
    pub fn internal() -> Self {
        Self::Failed(INTERNAL_ERROR.into())
    }

    pub fn of_json(json: serde_json::Result<String>) -> Self {
        match json {
            Ok(json) => match serde_json::from_str(&json) {
                Ok(text) => Self::Done(Some(Piece::Text(text))),
                Err(_) => Self::Json(json),
            },
            Err(error) => Self::unwritable(&error),
        }
    }

    pub fn unwritable(error: &serde_json::Error) -> Self {
        tracing::error!(target: LOG, error = ?error.to_string(), "JSON cannot hold the handler's answer");
        Self::internal()
    }
}
