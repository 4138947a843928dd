//! Checks a message, and starts its turn.

use std::sync::Arc;

use a2a::{A2AError, SendMessageRequest, Task, TaskState, error_code};

use super::engine::{Engine, NotStarted, Order, has_ended, working};
use super::events::Stream;
use super::messages;
use super::store::outward;
use super::turns::{Claim, Turn};
use super::visit::{Instead, Visit, internal};
use super::watch::watch;
use crate::skills::{Refusal, Skills};

/// Each costs a read of the store.
const MOST_REFERENCES: usize = 100;

/// A task is copied and sent whole, so its history cannot grow without end.
const MOST_MESSAGES: usize = 1000;
const MOST_HISTORY_BYTES: usize = 10 * 1024 * 1024;

pub struct Sending<'a> {
    pub engine: &'a Arc<Engine>,
    pub skills: &'a Skills,
    pub visit: &'a Visit,
}

impl Sending<'_> {
    pub async fn send(&self, request: SendMessageRequest) -> Result<Task, A2AError> {
        let length = history_length(&request);
        let configuration = request.configuration.as_ref();
        let returns_at_once = configuration.and_then(|it| it.return_immediately) == Some(true);
        let (order, earlier) = self.order(request, false).await?;
        let opening = returns_at_once.then(|| opening(&order, earlier.as_deref()));
        let (turn, task_id) = (order.claim.turn.clone(), order.task_id.clone());
        self.engine.start(order).await.map_err(|why| self.not_started(why))?;
        let task = match opening {
            Some(task) => task,
            None => Arc::unwrap_or_clone(self.result(&turn, &task_id).await?),
        };
        Ok(outward(task, length))
    }

    pub async fn stream(&self, request: SendMessageRequest) -> Result<Stream, A2AError> {
        let length = history_length(&request);
        let (order, earlier) = self.order(request, true).await?;
        let first = outward(opening(&order, earlier.as_deref()), length);
        let watched = self.engine.start(order).await.map_err(|why| self.not_started(why))?;
        let (updates, reader) = watched.ok_or_else(internal)?;
        Ok(watch(self.engine.shared.clone(), first, updates, reader))
    }

    async fn result(&self, turn: &Turn, task_id: &str) -> Result<Arc<Task>, A2AError> {
        match turn.over().await {
            Some(task) => Ok(task),
            // A cancel, here or on another replica, may have kept the turn from storing its end.
            None => (self.engine.shared.tasks.get_unchecked(task_id).await?)
                .filter(|task| task.status.state.is_terminal())
                .ok_or_else(internal),
        }
    }

    /// Also gives the task that the message continues.
    async fn order(
        &self,
        request: SendMessageRequest,
        is_watched: bool,
    ) -> Result<(Order, Option<Arc<Task>>), A2AError> {
        let (message, identity) = (&request.message, &self.visit.identity);
        messages::validate(message)?;
        let (task_id, claim, earlier) = match &message.task_id {
            Some(id) => {
                let (claim, task, skill_id) = self.resume(id, message.context_id.as_ref()).await?;
                (id.clone(), claim, Some((task, skill_id)))
            }
            None => {
                // The SDK's ids count up, and an anonymous task's id must not be guessed.
                let id = uuid::Uuid::new_v4().to_string();
                let claim = self.engine.shared.turns.claim(&id).await.ok_or_else(internal)?;
                (id, claim, None)
            }
        };
        self.check_references(message.reference_task_ids.as_deref().unwrap_or_default()).await?;

        let (earlier, skill_id) = earlier.unzip();
        let context_id = (earlier.as_ref().map(|task| &task.context_id))
            .or(message.context_id.as_ref())
            .map_or_else(|| uuid::Uuid::new_v4().to_string(), String::clone);
        let history = earlier.as_deref().map(messages::history).unwrap_or_default();
        let content = messages::content(&request, &context_id, &history);
        let accepted = self.skills.accept(identity, content, skill_id.as_deref()).await;
        let job = accepted.map_err(|refusal| match refusal {
            Refusal::Rejected(rejection) => self.visit.answer(Instead::Rejection(rejection)),
            Refusal::InvalidParams(message) => A2AError::invalid_params(message),
            Refusal::ContentType(message) => {
                A2AError::new(error_code::CONTENT_TYPE_NOT_SUPPORTED, message)
            }
        })?;
        let new_owner = earlier.is_none().then(|| identity.owner().clone());
        Ok((Order { claim, job, request, task_id, context_id, new_owner, is_watched }, earlier))
    }

    /// Claims the next turn of a waiting task, and gives the task and its skill's id.
    async fn resume(
        &self,
        id: &str,
        context_id: Option<&String>,
    ) -> Result<(Claim, Arc<Task>, String), A2AError> {
        let (shared, identity) = (&self.engine.shared, &self.visit.identity);
        let busy =
            || A2AError::unsupported_operation("the task is working; wait until it asks for input");
        // Before the claim, which a stranger must not take, and after, as a turn may end between.
        shared.tasks.reach(identity, id).await?;
        let claim = shared.turns.claim(id).await.ok_or_else(busy)?;
        let (task, stamp) = shared.tasks.reach(identity, id).await?;
        if context_id.is_some_and(|context_id| *context_id != task.context_id) {
            return Err(A2AError::invalid_params("`contextId` is not that of this task"));
        }
        match task.status.state {
            TaskState::InputRequired if is_full(&task) => Err(A2AError::unsupported_operation(
                "the task's history is full; cancel it, and start a new one",
            )),
            TaskState::InputRequired => Ok((claim, task, stamp.skill_id.clone())),
            TaskState::Working => Err(busy()),
            _ => Err(has_ended()),
        }
    }

    async fn check_references(&self, ids: &[String]) -> Result<(), A2AError> {
        if ids.len() > MOST_REFERENCES {
            let message = format!("a message may refer to {MOST_REFERENCES} tasks at most");
            return Err(A2AError::invalid_params(message));
        }
        for id in ids {
            self.engine.shared.tasks.reach(&self.visit.identity, id).await?;
        }
        Ok(())
    }

    fn not_started(&self, why: NotStarted) -> A2AError {
        match why {
            NotStarted::Rejected(rejection) => self.visit.answer(Instead::Rejection(rejection)),
            NotStarted::Failed(error) => error,
        }
    }
}

fn is_full(task: &Task) -> bool {
    let history = task.history.as_deref().unwrap_or_default();
    history.len() >= MOST_MESSAGES
        || serde_json::to_vec(history).is_ok_and(|json| json.len() > MOST_HISTORY_BYTES)
}

/// The task as it is stored when its turn starts.
fn opening(order: &Order, earlier: Option<&Task>) -> Task {
    let mut message = order.request.message.clone();
    (message.task_id, message.context_id) =
        (Some(order.task_id.clone()), Some(order.context_id.clone()));
    let mut history = earlier.map(messages::history).unwrap_or_default();
    history.push(message);
    let artifacts = earlier.and_then(|task| task.artifacts.clone());
    Task { artifacts, ..working(&order.task_id, &order.context_id, history) }
}

fn history_length(request: &SendMessageRequest) -> Option<i32> {
    request.configuration.as_ref()?.history_length
}
