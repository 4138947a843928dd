//! Between the SDK's messages and ours.

use std::collections::HashMap;

use a2a::{A2AError, Message, Part, PartContent, Role, SendMessageRequest, Task};
use serde_json::Value;

use crate::bounds::{MOST_DEPTH, is_too_deep};
use crate::skills::content::{Content, File, Turn};
use crate::skills::modes::{BYTES, JSON, Modes, TEXT};
use crate::skills::reply::Piece;

const HINT_KEYS: [&str; 3] = ["skillId", "skill", "skill_id"];

/// The SDK checks some of this too, but only once there is a task.
pub fn validate(message: &Message) -> Result<(), A2AError> {
    let problem = if message.role != Role::User {
        "a caller's message must have the user's `role`"
    } else if message.message_id.is_empty() {
        "the message has no `messageId`"
    } else if message.parts.is_empty() {
        "the message has no `parts`"
    } else if values(message).any(is_too_deep) {
        &format!("the message's data or metadata is nested over {MOST_DEPTH} deep")
    } else {
        return Ok(());
    };
    Err(A2AError::invalid_params(problem))
}

/// All the free JSON in a message.
fn values(message: &Message) -> impl Iterator<Item = &Value> {
    let metadata = message.parts.iter().map(|part| &part.metadata).chain([&message.metadata]);
    metadata.flatten().flat_map(HashMap::values).chain(all_data(message))
}

pub fn content(request: &SendMessageRequest, context_id: &str, history: &[Message]) -> Content {
    let message = &request.message;
    let turn = |message: &Message| Turn {
        text: text(message).or_else(|| data(message).map(Value::to_string)).unwrap_or_default(),
        is_from_caller: message.role == Role::User,
    };
    Content {
        text: text(message).into(),
        data: data(message).cloned(),
        files: message.parts.iter().filter_map(file).collect(),
        media_types: message.parts.iter().map(media_type).collect(),
        history: history.iter().map(turn).collect(),
        context_id: context_id.to_owned(),
        hint: hint(&message.metadata).or_else(|| hint(&request.metadata)),
        ..Content::default()
    }
}

/// A waiting task's messages. Its last question is in its status alone.
pub fn history(task: &Task) -> Vec<Message> {
    task.history.iter().flatten().chain(&task.status.message).cloned().collect()
}

pub fn part(piece: Piece, outputs: &Modes) -> Part {
    match piece {
        Piece::Text(text) => {
            Part { media_type: outputs.text_type().map(String::from), ..Part::text(text) }
        }
        Piece::Data(value) => Part::data(value).with_media_type(JSON),
        Piece::Link { name, media_type, url } => {
            Part::url(url).with_filename(name).with_media_type(media_type)
        }
        Piece::File { name, media_type, bytes } => {
            Part::raw(bytes).with_filename(name).with_media_type(media_type)
        }
    }
}

fn hint(metadata: &Option<HashMap<String, Value>>) -> Option<Value> {
    let metadata = metadata.as_ref()?;
    HINT_KEYS.iter().filter_map(|key| metadata.get(*key)).find(|id| !id.is_null()).cloned()
}

fn text(message: &Message) -> Option<String> {
    let texts: Vec<_> = message.parts.iter().filter_map(Part::as_text).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn data(message: &Message) -> Option<&Value> {
    all_data(message).next()
}

fn all_data(message: &Message) -> impl Iterator<Item = &Value> {
    message.parts.iter().filter_map(|part| match &part.content {
        PartContent::Data(value) => Some(value),
        _ => None,
    })
}

fn file(part: &Part) -> Option<File> {
    let (bytes, url) = match &part.content {
        PartContent::Raw(bytes) => (Some(bytes.clone()), None),
        PartContent::Url(url) => (None, Some(url.clone())),
        PartContent::Text(_) | PartContent::Data(_) => return None,
    };
    Some(File { name: part.filename.clone(), media_type: part.media_type.clone(), bytes, url })
}

fn media_type(part: &Part) -> String {
    let untyped = match part.content {
        PartContent::Text(_) => TEXT,
        PartContent::Data(_) => JSON,
        PartContent::Raw(_) | PartContent::Url(_) => BYTES,
    };
    part.media_type.as_deref().filter(|given| !given.is_empty()).unwrap_or(untyped).to_owned()
}
