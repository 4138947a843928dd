//! What a message holds, as a handler reads it.

use std::fmt;
use std::sync::OnceLock;

use a2a::{Message, Part, PartContent, Role, SendMessageRequest};
use serde_json::Value;

use super::modes::{BYTES, JSON, TEXT};
use crate::bounds::check_counts;
use crate::json::Json;

const HINT_KEYS: [&str; 3] = ["skillId", "skill", "skill_id"];

#[derive(Default)]
pub struct Content {
    /// The text parts, a line each, as a JSON string that parameters can borrow from.
    pub text: Value,
    /// The first data part.
    pub data: Option<Value>,
    pub files: Vec<File>,
    /// The media type of each part.
    pub media_types: Vec<String>,
    pub earlier: Vec<Json<Message>>,
    pub context_id: String,
    /// What the metadata gives as the skill's id.
    pub hint: Option<Value>,
    pub readings: Readings,
}

/// Made when they are first needed.
#[derive(Default)]
pub struct Readings {
    trimmed: OnceLock<Value>,
    parsed: OnceLock<Option<Value>>,
    history: OnceLock<Vec<Turn>>,
}

impl Content {
    pub fn new(
        request: &SendMessageRequest,
        context_id: &str,
        earlier: Vec<Json<Message>>,
    ) -> Self {
        let parts = &request.message.parts;
        Self {
            text: text(parts).into(),
            data: data(parts).cloned(),
            files: parts.iter().filter_map(file).collect(),
            media_types: parts.iter().map(media_type).collect(),
            earlier,
            context_id: context_id.to_owned(),
            hint: hint(request).cloned(),
            readings: Readings::default(),
        }
    }

    pub fn history(&self) -> &[Turn] {
        let turn = |Message { parts, role, .. }| Turn {
            text: text(&parts).or_else(|| data(&parts).map(Value::to_string)).unwrap_or_default(),
            is_from_caller: role == Role::User,
        };
        self.readings
            .history
            .get_or_init(|| self.earlier.iter().map(Json::read).map(turn).collect())
    }

    pub fn text(&self) -> &str {
        self.text.as_str().unwrap_or_default()
    }

    /// As typed into a terminal or a form, less the line break and byte-order mark.
    pub fn trimmed_text(&self) -> &Value {
        self.readings.trimmed.get_or_init(|| self.trimmed().into())
    }

    /// The data, or else the text as JSON.
    pub fn json(&self) -> Option<&Value> {
        let parse = || {
            check_counts(self.text().as_bytes()).ok()?;
            serde_json::from_str(self.trimmed()).ok()
        };
        self.data.as_ref().or_else(|| self.readings.parsed.get_or_init(parse).as_ref())
    }

    fn trimmed(&self) -> &str {
        self.text().trim_start_matches('\u{feff}').trim()
    }
}

/// What the metadata gives as the skill's id: the message's, then the request's.
pub fn hint(request: &SendMessageRequest) -> Option<&Value> {
    let metadata = [&request.message.metadata, &request.metadata].into_iter().flatten();
    metadata
        .flat_map(|all| HINT_KEYS.iter().filter_map(|key| all.get(*key)))
        .find(|id| !id.is_null())
}

fn text(parts: &[Part]) -> Option<String> {
    let texts: Vec<_> = parts.iter().filter_map(Part::as_text).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn data(parts: &[Part]) -> Option<&Value> {
    parts.iter().find_map(|part| match &part.content {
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

/// An earlier message of a task.
#[derive(Clone, Debug)]
pub struct Turn {
    pub(crate) text: String,
    pub(crate) is_from_caller: bool,
}

impl Turn {
    /// Its text, or else its first data part as JSON.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the caller sent it. Otherwise it is a question of the skill's.
    #[must_use]
    pub fn is_from_caller(&self) -> bool {
        self.is_from_caller
    }
}

/// A file of a message. It has either bytes or a URL, and all of it is the caller's word.
#[derive(Clone)]
pub struct File {
    pub(crate) name: Option<String>,
    pub(crate) media_type: Option<String>,
    pub(crate) bytes: Option<Vec<u8>>,
    pub(crate) url: Option<String>,
}

impl File {
    /// Its name. Never use it as a path.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its media type.
    #[must_use]
    pub fn media_type(&self) -> Option<&str> {
        self.media_type.as_deref()
    }

    /// Its content, if it was sent inline.
    #[must_use]
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Where it is, if it was not. The server never fetches it.
    #[must_use]
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut file = formatter.debug_struct("File");
        file.field("name", &self.name).field("media_type", &self.media_type).finish_non_exhaustive()
    }
}
