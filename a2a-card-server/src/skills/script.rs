//! What a handler has asked and done, kept with its task so that it can run again from the top.
//! ARCHITECTURE.md gives the format.

use std::collections::BTreeMap;

use a2a::Message;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::content::Content;
use crate::json::Json;

const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
pub struct Script {
    version: u8,
    /// The input of the turn that first asked. `None` unless an `ask` waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Source>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks: Vec<Ask>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub once: BTreeMap<String, Once>,
}

/// Where to read an input or an answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    /// Its place in the task's history.
    pub message: usize,
    /// What to read in place of its text and data. In a list, as that may be `null`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    given: Option<[Json<Value>; 1]>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ask {
    pub question: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Source>,
}

#[derive(Serialize, Deserialize)]
pub struct Once {
    pub value: Box<RawValue>,
    /// How many questions its future asked, which later runs skip with it.
    pub asks: usize,
}

impl Default for Script {
    fn default() -> Self {
        Self { version: VERSION, input: None, asks: Vec::new(), once: BTreeMap::new() }
    }
}

impl Script {
    /// `None` for one that a later release wrote.
    pub fn read(stored: &str) -> Option<Self> {
        serde_json::from_str(stored).ok().filter(|script: &Self| script.version == VERSION)
    }

    /// `None` if there is nothing to keep.
    pub fn write(&self) -> Option<String> {
        let is_empty = self.input.is_none() && self.once.is_empty();
        (!is_empty).then(|| serde_json::to_string(self).expect("a script has text keys"))
    }
}

impl Source {
    pub fn new(message: usize, content: &Content) -> Self {
        Self { message, given: content.given().map(|given| [given]) }
    }

    /// `None` if the store has lost the message.
    pub fn read(&self, history: &[Json<Message>]) -> Option<Content> {
        let content = Content::new(&history.get(self.message)?.read().parts);
        Some(match &self.given {
            Some([given]) => content.giving(given),
            None => content,
        })
    }
}
