//! What a handler gives back.

use serde::Serialize;
use serde_json::Value;

/// An answer that is more than a plain value: a question back, or a part of a chosen kind.
#[derive(Debug)]
#[must_use]
pub struct Reply(pub(crate) Outcome);

/// How a turn ends.
#[derive(Debug)]
pub enum Outcome {
    Done(Option<Piece>),
    /// A value that is no string, as JSON. The skill's output modes decide its kind of part.
    Json(String),
    Ask(String),
    Failed(String),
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

impl Outcome {
    /// The cause is for the log alone.
    pub fn internal() -> Self {
        Self::Failed("Internal error".into())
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
        tracing::error!(error = ?error.to_string(), "JSON cannot hold the handler's answer");
        Self::internal()
    }
}
