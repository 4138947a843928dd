//! What a handler says, as updates of its task.

use std::collections::VecDeque;
use std::sync::Arc;

use a2a::{
    Artifact, Message, Part, Role, StreamResponse, Task, TaskArtifactUpdateEvent, TaskState,
    TaskStatus, TaskStatusUpdateEvent,
};

use super::messages;
use crate::skills::call::Event;
use crate::skills::modes::Modes;
use crate::skills::reply::{Outcome, Piece};

/// Never holds a whole task: the SDK would push it to a webhook, owner and all.
pub struct Updates {
    pub task_id: String,
    context_id: String,
    outputs: Arc<Modes>,
    pub ready: VecDeque<StreamResponse>,
    artifact_id: Option<String>,
    pub has_ended: bool,
}

impl Updates {
    pub fn new(task_id: String, context_id: String, outputs: Arc<Modes>) -> Self {
        let (ready, artifact_id, has_ended) = Default::default();
        Self { task_id, context_id, outputs, ready, artifact_id, has_ended }
    }

    pub fn announce(&mut self) {
        self.status(TaskState::Working, None);
    }

    pub fn add(&mut self, event: Event) {
        match event {
            Event::Progress(text) => self.status(TaskState::Working, Some(text)),
            Event::Append(text) => self.artifact(Piece::Text(text), false),
            Event::End(outcome) => self.end(outcome),
        }
    }

    /// For a new task whose handler said nothing before its end.
    pub fn finish(&mut self, task: &mut Task) {
        for update in self.ready.drain(..) {
            match update {
                StreamResponse::ArtifactUpdate(update) => {
                    task.artifacts = Some(vec![update.artifact])
                }
                StreamResponse::StatusUpdate(update) => task.status = update.status,
                _ => {}
            }
        }
        task.status.timestamp = Some(std::time::SystemTime::now().into());
    }

    fn end(&mut self, outcome: Outcome) {
        self.has_ended = true;
        let piece = match outcome {
            Outcome::Ask(text) => return self.status(TaskState::InputRequired, Some(text)),
            Outcome::Failed(text) => return self.status(TaskState::Failed, Some(text)),
            Outcome::Json(json) => Some(Piece::Text(json)),
            Outcome::Done(piece) => piece,
        };
        if let Some(piece) = piece {
            self.artifact(piece, true);
        }
        self.status(TaskState::Completed, None);
    }

    fn status(&mut self, state: TaskState, text: Option<String>) {
        let (task_id, context_id) = (self.task_id.clone(), self.context_id.clone());
        let message = text.map(|text| Message {
            task_id: Some(task_id.clone()),
            context_id: Some(context_id.clone()),
            ..Message::new(Role::Agent, vec![Part::text(text)])
        });
        let status = TaskStatus { state, message, timestamp: None };
        let update = TaskStatusUpdateEvent { task_id, context_id, status, metadata: None };
        self.ready.push_back(StreamResponse::StatusUpdate(update));
    }

    fn artifact(&mut self, piece: Piece, is_last: bool) {
        let append = Some(self.artifact_id.is_some());
        let artifact = Artifact {
            artifact_id: self.artifact_id.get_or_insert_with(a2a::new_artifact_id).clone(),
            parts: vec![messages::part(piece, &self.outputs)],
            name: None,
            description: None,
            metadata: None,
            extensions: None,
        };
        self.ready.push_back(StreamResponse::ArtifactUpdate(TaskArtifactUpdateEvent {
            task_id: self.task_id.clone(),
            context_id: self.context_id.clone(),
            artifact,
            append,
            last_chunk: Some(is_last),
            metadata: None,
        }));
    }
}
