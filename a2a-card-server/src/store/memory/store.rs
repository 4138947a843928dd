//! The tables as a [`Store`], with a timer for the tasks that wait.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};
use std::time::Duration;

use async_trait::async_trait;
use tokio::task::JoinHandle;
use tokio::time::sleep_until;

use super::tables::{Capacity, Tables};
use crate::locked;
use crate::record::{Event, MessageKey, Record};
use crate::security::Owner;
use crate::store::contract::{Fault, NO_INPUT, Observer, Store};
use crate::store::page::{Page, Query, Whose};
use crate::store::webhooks::Webhooks;

/// No clock overflows by this much.
const FOR_EVER: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

pub struct Memory {
    tables: Arc<Mutex<Tables>>,
    capacity: Capacity,
    /// Push settings leave with their task.
    webhooks: Option<Webhooks>,
    observer: OnceLock<Weak<dyn Observer>>,
}

impl Memory {
    pub fn new(capacity: Capacity, keep_for: Option<Duration>, webhooks: Option<Webhooks>) -> Self {
        let tables = Tables { keep_for: keep_for.map(|it| it.min(FOR_EVER)), ..Tables::default() };
        Self { tables: Arc::new(Mutex::new(tables)), capacity, webhooks, observer: OnceLock::new() }
    }

    /// First removes the finished tasks whose time is up, which needs no timer as nobody is told.
    fn tables(&self) -> MutexGuard<'_, Tables> {
        let mut tables = locked(&self.tables);
        while let Some(keep_for) = tables.keep_for
            && tables.finished.front().is_some_and(|(at, _)| at.elapsed() >= keep_for)
        {
            tables.remove_oldest();
        }
        tables
    }

    /// A server may be built outside a runtime, so the timer starts when a task first waits.
    fn start_timer(&self, tables: &mut Tables) {
        if !tables.waiting.is_empty()
            && tables.timer.as_ref().is_none_or(JoinHandle::is_finished)
            && let Some(observer) = self.observer.get()
        {
            tables.timer = Some(tokio::spawn(expire(self.tables.clone(), observer.clone())));
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        locked(&self.tables).timer.take().iter().for_each(JoinHandle::abort);
    }
}

/// Has each task cancelled when its time is up, until none waits. All wait equally long, so no
/// later task is due before the one that this sleeps for.
async fn expire(tables: Arc<Mutex<Tables>>, observer: Weak<dyn Observer>) {
    loop {
        let (due, id, version, why) = {
            let mut tables = locked(&tables);
            let Some((due, id)) = tables.waiting.first().cloned() else {
                tables.timer = None;
                return;
            };
            let why = tables.keep_for.map_or("No input came within an hour.", |_| NO_INPUT);
            (due, id.clone(), tables.entries[&id].record.version, why)
        };
        sleep_until(due).await;
        let Some(observer) = observer.upgrade() else { return };
        observer.expire(&id, version, why).await;
    }
}

#[async_trait]
impl Store for Memory {
    async fn get(&self, id: &str) -> Result<Option<Arc<Record>>, Fault> {
        Ok(self.tables().entries.get(id).map(|entry| entry.record.clone()))
    }

    async fn commit(&self, record: &Record, events: &[Event]) -> Result<(), Fault> {
        let left = {
            let mut tables = self.tables();
            tables.commit(record, events, self.capacity)?;
            self.start_timer(&mut tables);
            std::mem::take(&mut tables.left)
        };
        if let Some(webhooks) = &self.webhooks {
            for id in left {
                webhooks.forget(&id).await;
            }
        }
        Ok(())
    }

    async fn find(&self, key: &MessageKey) -> Result<Option<String>, Fault> {
        Ok(self.tables().by_message.get(key).map(|id| id.to_string()))
    }

    async fn list(&self, query: &Query<'_>) -> Result<Page, Fault> {
        let tables = self.tables();
        let mut owners = Vec::new();
        match query.whose {
            Whose::Within(proved) => tables.within(&mut Vec::new(), proved.pairs(), &mut owners),
            Whose::Exactly(owner) => owners.extend(tables.by_owner.get(owner)),
        }
        let own = owners.iter().flat_map(|it| &it.ids).map(|id| &tables.entries[id].record);
        let mut records: Vec<_> = own
            .filter(|it| query.tenant.reaches(&it.origin.tenant))
            .filter(|it| query.matches(&it.origin.context_id, &it.status.state, it.status.at))
            .collect();
        let mut page = Page::of(records.len());
        query.narrow(&mut records, |record| (record.status.at, &record.origin.id));
        records.into_iter().all(|record| page.take(record.clone(), query));
        Ok(page)
    }

    async fn count_open(&self, owner: &Owner) -> Result<usize, Fault> {
        Ok(self.tables().by_owner.get(owner).map_or(0, |owned| owned.open))
    }

    fn attach(&self, observer: Weak<dyn Observer>) {
        self.observer.get_or_init(|| observer);
    }
}
