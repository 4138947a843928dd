//! A task's events, as one caller reads them.

use std::sync::Arc;
use std::time::Duration;

use a2a::{A2AError, StreamResponse, TaskState, TaskStatusUpdateEvent};
use futures_util::{FutureExt as _, StreamExt as _, stream};
use tokio::task::unconstrained;

use super::events::Stream;
use super::plugs::Shared;
use super::readers::Reader;
use super::visit::internal;

/// How often a quiet stream looks whether its task expired, or ended on another replica.
const RECHECK: Duration = Duration::from_secs(15);

type Item = Result<StreamResponse, A2AError>;

struct Watch {
    shared: Arc<Shared>,
    task_id: String,
    updates: Stream,
    reader: Reader,
}

/// `first`, then `updates` to the end of the turn. The stream always says how that ended.
pub fn watch(shared: Arc<Shared>, first: a2a::Task, updates: Stream, reader: Reader) -> Stream {
    let watch = Watch { shared, task_id: first.id.clone(), updates, reader };
    let watch = (!first.status.state.is_terminal()).then_some(watch);
    let rest = stream::unfold(watch, async |watch| {
        let mut watch = watch?;
        let item = watch.next().await;
        let goes_on = match &item {
            Ok(StreamResponse::StatusUpdate(update)) => update.status.state == TaskState::Working,
            other => other.is_ok(),
        };
        Some((item, goes_on.then_some(watch)))
    });
    stream::iter([Ok(StreamResponse::Task(first))]).chain(rest).boxed()
}

impl Watch {
    async fn next(&mut self) -> Item {
        loop {
            if self.reader.is_cut_off() {
                return Err(A2AError::internal(
                    "this stream was read too slowly and has missed events; the task goes on, \
                     so get it or subscribe to it",
                ));
            }
            // Unconstrained, or Tokio's budget would pass for an empty queue.
            let update = match unconstrained(self.updates.next()).now_or_never() {
                Some(update) => Ok(update),
                None => {
                    self.reader.caught_up();
                    tokio::time::timeout(RECHECK, self.updates.next()).await
                }
            };
            match update {
                // The SDK repeats a waiting task, in its old state, when the next turn starts.
                Ok(Some(Ok(StreamResponse::Task(task)))) if !task.status.state.is_terminal() => {}
                Ok(Some(Ok(StreamResponse::Task(_)) | Err(_)) | None) => {
                    let end = self.stored_end(|state| *state != TaskState::Working).await?;
                    return end.ok_or_else(internal);
                }
                Ok(Some(update)) => {
                    self.reader.took_one();
                    return update;
                }
                Err(_) if self.shared.turns.is_running(&self.task_id) => {}
                Err(_) => {
                    if let Some(end) = self.stored_end(TaskState::is_terminal).await? {
                        return Ok(end);
                    }
                }
            }
        }
    }

    async fn stored_end(
        &mut self,
        is_end: fn(&TaskState) -> bool,
    ) -> Result<Option<StreamResponse>, A2AError> {
        let task = self.shared.tasks.get_unchecked(&self.task_id).await?;
        let task = task.ok_or_else(|| A2AError::task_not_found(&self.task_id))?;
        Ok(is_end(&task.status.state).then(|| {
            StreamResponse::StatusUpdate(TaskStatusUpdateEvent {
                task_id: task.id.clone(),
                context_id: task.context_id.clone(),
                status: task.status.clone(),
                metadata: None,
            })
        }))
    }
}
