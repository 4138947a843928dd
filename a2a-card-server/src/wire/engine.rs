//! Runs a turn of a task on the SDK's task machinery.

use std::pin::pin;
use std::sync::Arc;

use a2a::{A2AError, Message, SendMessageRequest, Task, TaskState, TaskStatus};
use a2a_server::{
    DefaultRequestHandler, HttpPushSender, PushConfigStore, RequestHandler as _, ServiceParams,
    TaskStore,
};
use futures_util::StreamExt as _;
use futures_util::future::{Either, join, select};
use tokio::sync::{mpsc, oneshot};
use tracing::Instrument as _;

use super::events::{self, Stream};
use super::plugs::{Plug, Shared, Staged};
use super::readers::Reader;
use super::store::{Foreign, Tasks};
use super::turns::Claim;
use super::updates::Updates;
use super::visit::internal;
use crate::rejection::Rejection;
use crate::security::Owner;
use crate::skills::Job;
use crate::skills::call::Event;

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
    /// Only streams can follow a task: there is no webhook, and no other replica.
    is_alone: bool,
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

/// A turn that the SDK does not have yet.
struct Pending {
    claim: Claim,
    request: SendMessageRequest,
    updates: Updates,
    said: mpsc::Receiver<Event>,
}

pub enum NotStarted {
    Rejected(Rejection),
    Failed(A2AError),
}

/// For a watched turn, its events after the first.
pub type Started = Result<Option<(Stream, Reader)>, NotStarted>;

impl Engine {
    pub fn new(settings: Settings) -> Self {
        let is_alone = settings.push.is_none() && settings.task_store.is_none();
        let push = settings.push.map(|(store, sender)| (Foreign(store), sender));
        let push_settings = push.as_ref().map(|(store, _)| store.clone());
        let in_memory = || Tasks::in_memory(settings.max_tasks, push_settings);
        let shared =
            Arc::new(Shared::new(settings.task_store.map_or_else(in_memory, Tasks::Theirs)));
        let mut sdk = DefaultRequestHandler::new(Plug(shared.clone()), Plug(shared.clone()));
        if let Some((store, sender)) = push {
            sdk = sdk.with_push_notifications(store, sender);
        }
        Self { shared, sdk, is_alone }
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
        // To the SDK, every message continues a task.
        request.message.task_id = Some(task_id.clone());
        request.message.context_id = Some(context_id.clone());
        let is_quiet = self.is_alone && new_owner.is_some() && !is_watched;
        if let Some(owner) = &new_owner {
            let history = Vec::from_iter(is_quiet.then(|| request.message.clone()));
            let task = working(&task_id, &context_id, history);
            if let Err(rejection) = self.shared.tasks.create(task, owner, job.skill_id()).await {
                return drop(started.send(Err(NotStarted::Rejected(rejection))));
            }
        }
        let (says, said) = mpsc::channel(MOST_QUEUED);
        let updates = Updates::new(task_id.clone(), context_id, job.outputs());
        let stopped = claim.turn.clone().stopped();
        let turn = Pending { claim, request, updates, said };
        let work = async {
            select(pin!(stopped), pin!(job.run(says))).await;
        };
        if is_quiet {
            drop(started.send(Ok(None)));
            join(work, self.follow_quietly(turn)).await;
            return;
        }
        // Boxed, or every turn would carry the size of the SDK's future.
        match Box::pin(self.open(turn)).await {
            Ok(updates) => {
                let watched = is_watched.then(|| (updates, self.shared.readers.join(&task_id)));
                drop(started.send(Ok(watched)));
                work.await;
            }
            Err(error) => {
                let error = self.abandon(&task_id, new_owner.is_some()).await.unwrap_or(error);
                drop(started.send(Err(NotStarted::Failed(error))));
            }
        }
    }

    /// Most handlers only return a value, which nobody but the sender waits for. That is stored in
    /// one step, as the SDK's machinery would cost a third of the request. Any other turn goes to
    /// the SDK with its first event.
    async fn follow_quietly(&self, mut turn: Pending) {
        let Shared { tasks, turns, readers, .. } = &*self.shared;
        match select(pin!(turn.claim.turn.clone().stopped()), pin!(turn.said.recv())).await {
            Either::Right((Some(event), _)) => turn.updates.add(event),
            _ => return,
        }
        if turn.updates.has_ended {
            // A caller may read the end from the store before the claim is dropped.
            turn.claim.turn.close();
            let id = turn.updates.task_id.clone();
            let finish = || tasks.change_now(&id, |task| turn.updates.finish(task));
            if let Some(finished) = readers.while_none(&id, finish) {
                return finished.iter().for_each(|task| turns.note(task));
            }
        }
        // It fails only if the task was cancelled.
        drop(Box::pin(self.hand_over(turn, true)).await);
    }

    /// Waits for the first event, so that no handler runs for a task that cannot be stored.
    async fn open(&self, mut turn: Pending) -> Result<Stream, A2AError> {
        turn.updates.announce();
        let mut updates = self.hand_over(turn, false).await?;
        match updates.next().await.ok_or_else(internal)?? {
            a2a::StreamResponse::StatusUpdate(update) if update.status.state.is_terminal() => {
                Err(internal())
            }
            _ => Ok(updates),
        }
    }

    async fn hand_over(&self, turn: Pending, has_message: bool) -> Result<Stream, A2AError> {
        let Pending { claim, request, updates, said } = turn;
        let task_id = updates.task_id.clone();
        let events = events::stream(updates, said, self.shared.readers.clone(), claim);
        self.shared.stage(task_id.clone(), Staged { events, has_message });
        let updates = self.sdk.send_streaming_message(&ServiceParams::new(), request).await;
        updates.inspect_err(|_| drop(self.shared.unstage(&task_id)))
    }

    /// After a turn could not start. Gives a better error if a cancel came first.
    async fn abandon(&self, task_id: &str, is_new: bool) -> Option<A2AError> {
        if is_new {
            // Nobody has its id, so it would hold its place for ever.
            let _ = self.shared.tasks.cancel(task_id).await;
            return None;
        }
        let task = self.shared.tasks.get_unchecked(task_id).await.ok()??;
        (task.status.state == TaskState::Canceled).then(has_ended)
    }
}

pub fn has_ended() -> A2AError {
    A2AError::unsupported_operation("the task has ended; start a new one")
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
