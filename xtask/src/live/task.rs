//! The result of a send or a poll, in the words of 1.0 or of 0.3.

use a2a_card_core::json::Node;

/// A task, or a bare message.
#[derive(Clone, Copy)]
pub struct Task<'a>(pub &'a Node);

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Running,
    Completed,
    InputRequired,
    AuthRequired,
    /// With its name: failed, rejected or cancelled.
    Stopped(&'static str),
}

pub enum Part<'a> {
    Text(&'a str),
    Data(&'a Node),
    File { name: Option<&'a str>, base64: &'a str },
    Link(&'a str),
}

impl<'a> Task<'a> {
    /// `None` if it is neither. 1.0 wraps the result of a send, and 0.3 does not.
    pub fn of(result: &'a Node) -> Option<Self> {
        let result = result.get("task").or(result.get("message")).unwrap_or(result);
        (result.has("status") || result.has("parts")).then_some(Self(result))
    }

    pub fn is_message(self) -> bool {
        !self.0.has("status")
    }

    pub fn id(self) -> Option<&'a str> {
        self.0.text_at("id")
    }

    pub fn state(self) -> State {
        let Some(status) = self.0.get("status") else { return State::Completed };
        let state = status.text_at("state").unwrap_or_default();
        match &*state.trim_start_matches("TASK_STATE_").to_lowercase().replace('_', "-") {
            "completed" => State::Completed,
            "input-required" => State::InputRequired,
            "auth-required" => State::AuthRequired,
            "failed" => State::Stopped("failed"),
            "rejected" => State::Stopped("rejected"),
            "canceled" | "cancelled" => State::Stopped("canceled"),
            _ => State::Running,
        }
    }

    /// The parts of its status's message.
    pub fn said(self) -> Vec<Part<'a>> {
        self.0.get("status").and_then(|status| status.get("message")).map(parts).unwrap_or_default()
    }

    pub fn artifacts(self) -> Vec<Vec<Part<'a>>> {
        self.0.items_at("artifacts").iter().map(parts).collect()
    }

    /// The parts of each artifact. Some agents answer in the status instead.
    pub fn answers(self) -> Vec<Vec<Part<'a>>> {
        match self.artifacts() {
            _ if self.is_message() => vec![parts(self.0)],
            artifacts if artifacts.is_empty() => vec![self.said()],
            artifacts => artifacts,
        }
    }
}

fn parts(owner: &Node) -> Vec<Part<'_>> {
    owner.items_at("parts").iter().filter_map(Part::of).collect()
}

impl<'a> Part<'a> {
    fn of(part: &'a Node) -> Option<Self> {
        let file = part.get("file").unwrap_or(part);
        let either = |new, old| file.text_at(new).or(file.text_at(old));
        let inline = either("raw", "bytes")
            .map(|base64| Self::File { name: either("filename", "name"), base64 });
        let text = part.text_at("text").map(Self::Text);
        text.or(inline)
            .or(either("url", "uri").map(Self::Link))
            .or(part.get("data").map(Self::Data))
    }
}

/// The text and the data of some parts. Texts are joined as they are, as they may be a stream's pieces.
pub fn words(parts: &[Part]) -> String {
    let mut words = String::new();
    for part in parts {
        match part {
            Part::Text(text) => words += text,
            Part::Data(data) => {
                words.extend((!words.is_empty() && !words.ends_with('\n')).then_some('\n'));
                words += &(data.to_compact() + "\n");
            }
            Part::File { .. } | Part::Link(_) => {}
        }
    }
    words
}
