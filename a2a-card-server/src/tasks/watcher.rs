//! One caller's, or one turn's, view of a task from now on.

use std::sync::Arc;

use a2a::StreamResponse;
use futures_util::{FutureExt as _, Stream, StreamExt as _, stream};
use tokio::time::sleep;

use super::inbox::{Inbox, Wants};
use super::ledger::{Held, Live};
use crate::record::{Pieces, Record};
use crate::refusal::Refusal;
use crate::store::Change;

pub struct Watcher {
    /// After the changes that it has taken.
    pub record: Arc<Record>,
    inbox: Arc<Inbox>,
    /// `None` if nothing is to come.
    live: Option<Live>,
}

impl Watcher {
    pub fn new(held: &Held, wants: Wants) -> Self {
        let inbox = Arc::new(Inbox::new(wants, held.record()));
        let live = inbox.is_open().then(|| held.live.clone());
        live.iter().for_each(|_| held.join(inbox.clone()));
        Self { record: held.record().clone(), inbox, live }
    }

    /// The task after all that this watcher wants.
    pub async fn last(mut self) -> Result<Arc<Record>, Refusal> {
        while let Some(change) = self.take().await {
            change?.apply(&mut self.record);
        }
        Ok(self.record.clone())
    }

    pub fn updates(self, pieces: Pieces) -> impl Stream<Item = Result<StreamResponse, Refusal>> {
        let batches = stream::unfold(self, move |mut watcher| async move {
            let updates = match watcher.take().await? {
                Ok(change) => {
                    let seen = watcher.record.seen();
                    change.apply(&mut watcher.record);
                    watcher.record.updates(&seen, pieces).into_iter().map(Ok).collect()
                }
                Err(refusal) => vec![Err(refusal)],
            };
            Some((stream::iter(updates), watcher))
        });
        batches.flatten()
    }

    async fn take(&self) -> Option<Result<Change, Refusal>> {
        let live = self.live.as_ref()?;
        if let Some(change) = self.inbox.take().now_or_never() {
            return change;
        }
        let mut is_closed = live.ledger.is_closed.subscribe();
        loop {
            tokio::select! {
                biased;
                change = self.inbox.take() => return change,
                _ = is_closed.wait_for(|is_closed| *is_closed) => self.inbox.close(None),
                () = sleep(live.ledger.store.recheck()) => live.refresh(),
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.inbox.close(None);
    }
}
