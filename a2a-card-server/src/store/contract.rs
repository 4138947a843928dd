//! What every store does.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use a2a::{A2AError, error_code};
use async_trait::async_trait;
use futures_util::FutureExt as _;

use super::page::{Page, Query};
use crate::LOG;
use crate::record::{Event, MessageKey, Record};
use crate::refusal::{INTERNAL_ERROR, Kind, Refusal};
use crate::security::Owner;

/// How often a store that cannot tell of changes is asked for them.
const RECHECK: Duration = Duration::from_secs(5);

/// A store checks no owner. Within one process, it gets one commit at a time for each task.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, id: &str) -> Result<Option<Arc<Record>>, Fault>;

    /// Stores all of `events` or none, if the task is still as `record` has it. At version 0 that
    /// makes the task. The same commit may come again after it failed.
    async fn commit(&self, record: &Record, events: &[Event]) -> Result<(), Fault>;

    /// The id of the task that took the message.
    async fn find(&self, key: &MessageKey) -> Result<Option<String>, Fault>;

    async fn list(&self, query: &Query<'_>) -> Result<Page, Fault>;

    /// How many tasks of exactly this owner work or wait.
    async fn count_open(&self, owner: &Owner) -> Result<usize, Fault>;

    /// What another replica, or the store itself, has done to a task.
    async fn since(&self, known: &Record) -> Result<Vec<Change>, Fault> {
        let stored = self.get(&known.origin.id).await?.ok_or(Fault::Gone)?;
        Ok(Vec::from_iter((stored.stage() > known.stage()).then_some(Change::Whole(stored))))
    }

    /// Waits until [`since`](Self::since) may have news of a task.
    async fn changed(&self, _id: &str) {
        tokio::time::sleep(RECHECK).await;
    }
}

#[derive(Clone)]
pub enum Change {
    Event(Arc<Event>),
    /// The task after events that nobody kept.
    Whole(Arc<Record>),
}

impl Change {
    pub fn apply(&self, record: &mut Arc<Record>) {
        match self {
            Self::Event(event) => drop(Arc::make_mut(record).apply(event)),
            Self::Whole(whole) => *record = whole.clone(),
        }
    }
}

/// A store logs the cause, which callers must not read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The task has changed since it was read, or another has taken the message.
    Stale,
    Gone,
    Full,
    Failed,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        let (kind, message) = match fault {
            Fault::Stale => (Kind::Unavailable, "the task has just changed; try again"),
            Fault::Gone => (Kind::Protocol(error_code::TASK_NOT_FOUND), "the task is gone"),
            Fault::Full => {
                (Kind::Unavailable, "the agent has too many open tasks; try again later")
            }
            Fault::Failed => (Kind::Protocol(error_code::INTERNAL_ERROR), INTERNAL_ERROR),
        };
        Self::new(kind, message)
    }
}

/// Calls a user's store. Its error may name its database, so that goes to the log, unless its code
/// is `expected`. A panic is such an error too, or it would strand the task.
pub async fn shielded<T>(
    expected: &[i32],
    operation: impl Future<Output = Result<T, A2AError>>,
) -> Result<T, A2AError> {
    match AssertUnwindSafe(operation).catch_unwind().await {
        Ok(Err(error)) if !expected.contains(&error.code) => {
            tracing::error!(target: LOG, error = ?error.message, "a store failed");
        }
        Ok(result) => return result,
        Err(_) => tracing::error!(target: LOG, "a store panicked"),
    }
    Err(A2AError::internal(INTERNAL_ERROR))
}
