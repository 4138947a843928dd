//! What a message holds, in no SDK's types.

use std::fmt;
use std::sync::OnceLock;

use serde_json::Value;

use crate::bounds::check_counts;

#[derive(Default)]
pub struct Content {
    /// The text parts, a line each, as a JSON string that parameters can borrow from.
    pub text: Value,
    /// The first data part.
    pub data: Option<Value>,
    pub files: Vec<File>,
    /// The media type of each part.
    pub media_types: Vec<String>,
    pub history: Vec<Turn>,
    pub context_id: String,
    /// What the metadata gives as the skill's id.
    pub hint: Option<Value>,
    pub readings: Readings,
}

/// Other readings of the text, made when a parameter first needs them.
#[derive(Default)]
pub struct Readings {
    trimmed: OnceLock<Value>,
    parsed: OnceLock<Option<Value>>,
}

impl Content {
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
