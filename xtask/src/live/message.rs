//! A text or a file as a message, in a form that its skill takes.

use a2a_card_core::media_type::MediaType;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use uuid::Uuid;

pub struct Message {
    /// The parameters of a send.
    pub params: Value,
    /// Its part should have had a media type, which 0.3 cannot say.
    pub lacks_media_type: bool,
}

pub struct Attachment {
    pub name: String,
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Attachment {
    pub(super) fn part(&self, is_0_3: bool) -> Value {
        let Self { name, media_type, bytes } = self;
        let bytes = BASE64_STANDARD.encode(bytes);
        match is_0_3 {
            true => {
                json!({"kind": "file", "file": {"bytes": bytes, "name": name, "mimeType": media_type}})
            }
            false => json!({"raw": bytes, "filename": name, "mediaType": media_type}),
        }
    }
}

/// None if the skill takes only what the example is not, such as files.
pub fn of(example: &str, skill_id: &str, modes: &[String], is_0_3: bool) -> Option<Message> {
    let (part, lacks_media_type) = part(example, modes, is_0_3)?;
    Some(Message { params: params(vec![part], Some(skill_id), is_0_3), lacks_media_type })
}

/// The parameters of a send.
pub fn params(parts: Vec<Value>, skill_id: Option<&str>, is_0_3: bool) -> Value {
    let role = if is_0_3 { "user" } else { "ROLE_USER" };
    let mut message =
        json!({"messageId": Uuid::now_v7().to_string(), "role": role, "parts": parts});
    if let Some(id) = skill_id {
        message["metadata"] = json!({"skillId": id});
    }
    if is_0_3 {
        message["kind"] = "message".into();
    }
    json!({"message": message})
}

/// Also gives whether it lacks its media type.
pub fn part(example: &str, modes: &[String], is_0_3: bool) -> Option<(Value, bool)> {
    let text_type = media_type(modes, MediaType::TEXT, |[kind, _]| kind == "text");
    let json_type = media_type(modes, MediaType::JSON, |[_, subtype]| subtype.ends_with("+json"));
    let data = serde_json::from_str(example).ok().filter(|data: &Value| match data {
        Value::Object(_) => true,
        _ if is_0_3 => false,
        Value::Array(_) => true,
        // `1994` is JSON only to a skill that takes no text.
        _ => text_type.is_none(),
    });
    let (kind, content, media_type) = match data.zip(json_type.filter(|_| !modes.is_empty())) {
        Some((data, json_type)) => ("data", data, json_type),
        None => ("text", example.into(), text_type?),
    };
    let needs_media_type = ![MediaType::TEXT, MediaType::JSON].contains(&media_type.as_str());

    let mut part = json!({kind: content});
    if is_0_3 {
        part["kind"] = kind.into();
    } else if needs_media_type {
        part["mediaType"] = media_type.into();
    }
    Some((part, is_0_3 && needs_media_type))
}

/// `usual` if a mode covers it, and otherwise the first mode that is of its kind.
fn media_type(modes: &[String], usual: &str, is_akin: fn(&[String; 2]) -> bool) -> Option<String> {
    let wanted = MediaType::read(usual);
    let mut names = modes.iter().map(|mode| MediaType::read(mode).names());
    // Many cards have `text` or `json` for a mode.
    let is_short_for = |[word, subtype]: [String; 2]| {
        subtype.is_empty() && [wanted.kind, wanted.subtype].contains(&word.as_str())
    };
    if modes.is_empty() || wanted.is_covered_by(modes) || names.clone().any(is_short_for) {
        return Some(usual.into());
    }
    names.find(is_akin).map(|names| names.join("/"))
}
