//! Keeps a task's events at its readers' pace. The SDK fails a reader that is 32 events behind.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::watch;

/// Well under the SDK's limit, as a count may miss the event that is on its way.
const MOST_UNREAD: usize = 16;

/// How long an event waits for a reader to take one.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Readers(Mutex<HashMap<String, Vec<watch::Sender<Lag>>>>);

#[derive(Default)]
struct Lag {
    unread: usize,
    is_out: bool,
}

/// One open stream. Nothing waits for it once this is dropped.
pub struct Reader {
    readers: Arc<Readers>,
    task_id: String,
    lag: watch::Sender<Lag>,
}

impl Readers {
    pub fn join(self: &Arc<Self>, task_id: &str) -> Reader {
        let lag = watch::Sender::<Lag>::default();
        self.lock().entry(task_id.to_owned()).or_default().push(lag.clone());
        Reader { readers: self.clone(), task_id: task_id.to_owned(), lag }
    }

    pub fn has_any(&self, task_id: &str) -> bool {
        self.lock().contains_key(task_id)
    }

    /// Does `work` if the task has no reader, and lets none join until it is done.
    pub fn while_none<T>(&self, task_id: &str, work: impl FnOnce() -> T) -> Option<T> {
        let readers = self.lock();
        (!readers.contains_key(task_id)).then(work)
    }

    /// Waits until each reader has room for one more event, or is cut off.
    pub async fn make_room(&self, task_id: &str) {
        let lags = self.lock().get(task_id).cloned().unwrap_or_default();
        let waits = lags.iter().map(|lag| async move {
            let mut changes = lag.subscribe();
            let room = changes.wait_for(|lag| lag.is_out || lag.unread < MOST_UNREAD);
            let is_late = tokio::time::timeout(PATIENCE, room).await.is_err();
            lag.send_modify(|lag| {
                (lag.unread, lag.is_out) = (lag.unread + 1, lag.is_out | is_late)
            });
        });
        join_all(waits).await;
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Vec<watch::Sender<Lag>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reader {
    pub fn is_cut_off(&self) -> bool {
        self.lag.borrow().is_out
    }

    pub fn took_one(&self) {
        self.lag.send_modify(|lag| lag.unread = lag.unread.saturating_sub(1));
    }

    /// Forgets the events that were counted between joining and subscribing.
    pub fn caught_up(&self) {
        self.lag.send_modify(|lag| lag.unread = 0);
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.lag.send_modify(|lag| lag.is_out = true);
        let mut readers = self.readers.lock();
        if let Some(lags) = readers.get_mut(&self.task_id) {
            lags.retain(|lag| !lag.same_channel(&self.lag));
            if lags.is_empty() {
                readers.remove(&self.task_id);
            }
        }
    }
}
