//! An example as a message, in a form that its skill takes.

use serde_json::{Value, json};
use uuid::Uuid;

const TEXT: &str = "text/plain";
const JSON: &str = "application/json";

pub struct Message {
    /// The parameters of a send.
    pub params: Value,
    /// Its part should have had a media type, which 0.3 cannot say.
    pub lacks_media_type: bool,
}

/// None if the skill takes only what the example is not, such as files.
pub fn of(example: &str, skill_id: &str, modes: &[String], is_0_3: bool) -> Option<Message> {
    let text_type = media_type(modes, TEXT, |mode| mode.starts_with("text/"));
    let json_type = media_type(modes, JSON, |mode| mode.ends_with("+json"));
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
    let needs_media_type = ![TEXT, JSON].contains(&media_type.as_str());

    let mut part = json!({kind: content});
    let mut message =
        json!({"messageId": Uuid::now_v7().to_string(), "metadata": {"skillId": skill_id}});
    if is_0_3 {
        part["kind"] = kind.into();
        message["kind"] = "message".into();
    } else if needs_media_type {
        part["mediaType"] = media_type.into();
    }
    message["role"] = if is_0_3 { "user" } else { "ROLE_USER" }.into();
    message["parts"] = json!([part]);
    Some(Message {
        params: json!({"message": message}),
        lacks_media_type: is_0_3 && needs_media_type,
    })
}

/// `usual` if a mode covers it, and otherwise the first mode that is of its kind.
fn media_type(modes: &[String], usual: &str, is_akin: fn(&str) -> bool) -> Option<String> {
    let bare =
        |mode: &String| mode.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    // Many cards have `text` or `json` for a mode.
    let covers = |mode: String| {
        mode == "*/*"
            || mode == usual
            || usual.split('/').any(|half| half == mode.trim_end_matches("/*"))
    };
    if modes.is_empty() || modes.iter().map(bare).any(covers) {
        return Some(usual.into());
    }
    modes.iter().map(bare).find(|mode| is_akin(mode))
}
