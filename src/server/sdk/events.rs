//! What a handler says, as the events that the SDK stores, streams and pushes.

use std::collections::VecDeque;
use std::sync::Arc;

use a2a::{
    A2AError, Artifact, Message, Part, Role, StreamResponse, TaskArtifactUpdateEvent, TaskState,
    TaskStatus, TaskStatusUpdateEvent,
};
use futures_util::StreamExt as _;
use futures_util::stream::{self, BoxStream};
use tokio::sync::mpsc::Receiver;

use super::messages;
use super::readers::Readers;
use super::turns::Claim;
use crate::server::call::Event;
use crate::server::modes::Modes;
use crate::server::reply::{Outcome, Piece};

pub type Stream = BoxStream<'static, Result<StreamResponse, A2AError>>;

/// Never yields a whole task: the SDK would push it to a webhook, owner and all.
pub struct Events {
    task_id: String,
    context_id: String,
    outputs: Arc<Modes>,
    said: Receiver<Event>,
    readers: Arc<Readers>,
    claim: Arc<Claim>,
    /// Taken from `said` ahead of its turn.
    held: Option<Event>,
    ready: VecDeque<StreamResponse>,
    artifact_id: Option<String>,
    has_ended: bool,
}

impl Events {
    /// Starts with the status `working`. The turn is over when the SDK drops the stream, which it
    /// does only after it has let go of the task.
    pub fn stream(
        (task_id, context_id): (String, String),
        outputs: Arc<Modes>,
        said: Receiver<Event>,
        readers: Arc<Readers>,
        claim: Claim,
    ) -> Stream {
        let (stopped, claim) = (claim.turn.clone().stopped(), Arc::new(claim));
        let mut events = Self {
            task_id,
            context_id,
            outputs,
            said,
            readers,
            claim: claim.clone(),
            held: None,
            ready: VecDeque::new(),
            artifact_id: None,
            has_ended: false,
        };
        events.status(TaskState::Working, None);
        let all = stream::unfold(events, async |mut events| Some((events.next().await?, events)));
        let held_to_the_end = move |event| {
            let _claim = &claim;
            Ok(event)
        };
        all.take_until(stopped).map(held_to_the_end).boxed()
    }

    async fn next(&mut self) -> Option<StreamResponse> {
        if self.ready.is_empty() && !self.has_ended {
            let event = match self.held.take() {
                Some(event) => event,
                None => self.said.recv().await?,
            };
            match event {
                Event::Progress(text) => self.status(TaskState::Working, Some(text)),
                Event::Append(text) => {
                    let text = self.joined(text);
                    self.artifact(Piece::Text(text), false);
                }
                Event::End(outcome) => self.end(outcome),
            }
        }
        let event = self.ready.pop_front()?;
        if self.readers.has_any(&self.task_id) {
            self.readers.make_room(&self.task_id).await;
        }
        if self.has_ended && self.ready.is_empty() {
            self.claim.turn.close();
        }
        Some(event)
    }

    /// The SDK copies the whole task for each event, so pieces that nobody watches go as one.
    fn joined(&mut self, mut text: String) -> String {
        while self.held.is_none() && !self.readers.has_any(&self.task_id) {
            match self.said.try_recv() {
                Ok(Event::Append(more)) => text += &more,
                Ok(other) => self.held = Some(other),
                Err(_) => break,
            }
        }
        text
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
