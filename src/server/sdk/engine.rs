//! Runs a turn of a task on the SDK's task machinery.

use std::sync::Arc;

use a2a::{A2AError, AgentCapabilities, Message, SendMessageRequest, Task, TaskState, TaskStatus};
use a2a_server::{
    DefaultRequestHandler, HttpPushSender, PushConfigStore, RequestHandler as _, ServiceParams,
    TaskStore,
};
use futures_util::StreamExt as _;
use futures_util::future::select;
use tokio::sync::{mpsc, oneshot};
use tracing::Instrument as _;

use super::events::{Events, Stream};
use super::plugs::{Plug, Shared};
use super::readers::Reader;
use super::store::{Foreign, Tasks};
use super::turns::Claim;
use super::visit::internal;
use crate::server::rejection::Rejection;
use crate::server::security::Owner;
use crate::server::skills::Job;

/// How many events a handler may be ahead of the store.
const MOST_QUEUED: usize = 32;

#[derive(Default)]
pub struct Settings {
    pub max_tasks: usize,
    pub task_store: Option<Box<dyn TaskStore>>,
    pub push: Option<(Arc<dyn PushConfigStore>, HttpPushSender)>,
}

pub struct Engine {
    pub shared: Arc<Shared>,
    /// Checks nothing. `Operations` does, before it calls this.
    pub sdk: DefaultRequestHandler,
}

/// A message that has passed every check.
pub struct Order {
    pub claim: Claim,
    pub job: Job,
    pub request: SendMessageRequest,
    pub task_id: String,
    pub context_id: String,
    /// The owner, if the task is still to be made.
    pub new_owner: Option<Owner>,
    pub is_watched: bool,
}

pub enum NotStarted {
    Rejected(Rejection),
    Failed(A2AError),
}

/// For a watched turn, its events after the first.
pub type Started = Result<Option<(Stream, Reader)>, NotStarted>;

impl Engine {
    pub fn new(settings: Settings) -> Self {
        let push = settings.push.map(|(store, sender)| (Foreign(store), sender));
        let push_settings = push.as_ref().map(|(store, _)| store.clone());
        let in_memory = || Tasks::in_memory(settings.max_tasks, push_settings);
        let shared =
            Arc::new(Shared::new(settings.task_store.map_or_else(in_memory, Tasks::Theirs)));
        let mut sdk = DefaultRequestHandler::new(Plug(shared.clone()), Plug(shared.clone()))
            .with_capabilities(AgentCapabilities::default());
        if let Some((store, sender)) = push {
            sdk = sdk.with_push_notifications(store, sender);
        }
        Self { shared, sdk }
    }

    /// Returns once the task is stored as working. The turn is a Tokio task of its own, so that a
    /// caller who leaves can neither strand nor stop it.
    pub async fn start(self: &Arc<Self>, order: Order) -> Started {
        // Without the task's id, which is all that guards an anonymous task.
        let span = tracing::info_span!("skill", skill = order.job.skill_id());
        let (sender, started) = oneshot::channel();
        tokio::spawn(self.clone().run(order, sender).instrument(span));
        started.await.unwrap_or_else(|_| Err(NotStarted::Failed(internal())))
    }

    async fn run(self: Arc<Self>, order: Order, started: oneshot::Sender<Started>) {
        let Order { claim, job, mut request, task_id, context_id, new_owner, is_watched } = order;
        if let Some(owner) = &new_owner {
            let task = working(&task_id, &context_id, Vec::new());
            if let Err(rejection) = self.shared.tasks.create(task, owner, job.skill_id()).await {
                return drop(started.send(Err(NotStarted::Rejected(rejection))));
            }
        }
        // To the SDK, every message continues a task.
        request.message.task_id = Some(task_id.clone());
        request.message.context_id = Some(context_id.clone());
        let (says, said) = mpsc::channel(MOST_QUEUED);
        let (turn, readers) = (claim.turn.clone(), self.shared.readers.clone());
        let events =
            Events::stream((task_id.clone(), context_id), job.outputs(), said, readers, claim);
        self.shared.stage(task_id.clone(), events);
        match self.open(request).await {
            Ok(updates) => {
                let watched = is_watched.then(|| (updates, self.shared.readers.join(&task_id)));
                drop(started.send(Ok(watched)));
                select(std::pin::pin!(turn.stopped()), std::pin::pin!(job.run(says))).await;
            }
            Err(error) => {
                drop(self.shared.unstage(&task_id));
                if new_owner.is_some() {
                    // Nobody has its id, so it would hold its place for ever.
                    let _ = self.shared.tasks.cancel(&task_id).await;
                }
                drop(started.send(Err(NotStarted::Failed(error))));
            }
        }
    }

    /// Waits for the first event, so that no handler runs for a task that cannot be stored.
    async fn open(&self, request: SendMessageRequest) -> Result<Stream, A2AError> {
        let mut updates = self.sdk.send_streaming_message(&ServiceParams::new(), request).await?;
        match updates.next().await.ok_or_else(internal)?? {
            a2a::StreamResponse::StatusUpdate(update) if update.status.state.is_terminal() => {
                Err(A2AError::unsupported_operation("the task was canceled"))
            }
            _ => Ok(updates),
        }
    }
}

pub fn working(task_id: &str, context_id: &str, history: Vec<Message>) -> Task {
    let timestamp = Some(std::time::SystemTime::now().into());
    Task {
        id: task_id.to_owned(),
        context_id: context_id.to_owned(),
        status: TaskStatus { state: TaskState::Working, message: None, timestamp },
        artifacts: None,
        history: Some(history),
        metadata: None,
    }
}
