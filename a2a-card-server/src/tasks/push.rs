//! Tells webhooks what was committed, in order, and holds nothing up.

use std::sync::Arc;
use std::time::Duration;

use a2a::{StreamResponse, TaskPushNotificationConfig as Config, error_code};
use a2a_server::HttpPushSender;
use tokio::sync::{Semaphore, watch};
use tracing::Instrument as _;

use super::lanes::{Lanes, Update};
use crate::LOG;
use crate::bounds::weight;
use crate::store::Webhooks;

/// The pauses between the tries of one update, in seconds.
const PAUSES: [u64; 5] = [1, 2, 4, 8, 16];
/// Each takes a socket.
const MOST_AT_ONCE: usize = 256;

/// A task's id, and that of one of its settings.
type Webhook = (String, String);

pub struct Push {
    pub webhooks: Webhooks,
    sender: HttpPushSender,
    /// Updates wait here until their task's settings are read,
    by_task: Lanes<String>,
    /// and then here, so that a webhook that is down delays no other.
    by_webhook: Lanes<Webhook>,
    sockets: Semaphore,
    /// Each worker holds a receiver.
    workers: watch::Sender<()>,
}

impl Push {
    pub fn new(webhooks: Webhooks, sender: HttpPushSender) -> Self {
        let (by_task, by_webhook, workers) = Default::default();
        Self {
            webhooks,
            sender,
            by_task,
            by_webhook,
            sockets: Semaphore::new(MOST_AT_ONCE),
            workers,
        }
    }

    pub(super) fn send(self: &Arc<Self>, task_id: &str, updates: Vec<StreamResponse>) {
        let weighed = updates.into_iter().map(|update| {
            let weight = serde_json::to_vec(&update).map_or(0, |json| weight(&json));
            (update, weight)
        });
        if self.by_task.add(task_id.to_owned(), Vec::from_iter(weighed)) {
            self.spawn(self.clone().fan_out(task_id.to_owned()));
        }
    }

    /// Waits until nothing is left to deliver.
    pub(super) async fn idle(&self) {
        self.workers.closed().await;
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        let worker = self.workers.subscribe();
        let work = async {
            work.await;
            drop(worker);
        };
        tokio::spawn(work.in_current_span());
    }

    async fn fan_out(self: Arc<Self>, task_id: String) {
        while let Some(update) = self.by_task.take(&task_id, false) {
            let configs = retried(|| async { self.webhooks.list(&task_id).await.ok() }).await;
            for config in configs.into_iter().flatten() {
                let webhook = (task_id.clone(), config.id.clone().unwrap_or_default());
                if self.by_webhook.add(webhook.clone(), [update.clone()]) {
                    self.spawn(self.clone().deliver(webhook));
                }
            }
        }
    }

    async fn deliver(self: Arc<Self>, webhook: Webhook) {
        // Each update would take minutes at a webhook that is down.
        let mut is_down = false;
        while let Some(update) = self.by_webhook.take(&webhook, is_down) {
            is_down = retried(|| self.try_once(&webhook, &update)).await.is_none();
            if is_down {
                tracing::warn!(target: LOG, "a webhook took no update in several tries");
            }
        }
    }

    /// `None` if it is worth another try.
    async fn try_once(&self, (task_id, id): &Webhook, (update, _): &Update) -> Option<()> {
        let _socket = self.sockets.acquire().await.ok()?;
        // Read for each try, as nothing may go to a webhook that has been deleted.
        let is_own = |config: &Config| config.id.as_deref().unwrap_or_default() == id;
        let configs = self.webhooks.list(task_id).await.ok()?;
        let Some(config) = configs.into_iter().find(is_own) else { return Some(()) };
        match self.sender.send_push(&config, update.clone()).await {
            Err(error) if error.code == error_code::INVALID_PARAMS => {
                tracing::warn!(target: LOG, why = error.message, "a webhook was refused");
                Some(())
            }
            sent => sent.ok(),
        }
    }
}

async fn retried<T, F: Future<Output = Option<T>>>(attempt: impl Fn() -> F) -> Option<T> {
    for seconds in PAUSES {
        if let Some(done) = attempt().await {
            return Some(done);
        }
        tokio::time::sleep(Duration::from_secs(seconds)).await;
    }
    attempt().await
}
