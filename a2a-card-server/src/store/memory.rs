//! The default store: bounded, and indexed by owner.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};
use std::time::Duration;

use async_trait::async_trait;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};

use super::contract::{Fault, NO_INPUT, Observer, Store};
use super::page::{Page, Query, Whose};
use super::webhooks::Webhooks;
use crate::locked;
use crate::record::{Event, MessageKey, Record};
use crate::security::{Owner, Pair};

/// How long a task may wait for input, unless the user says.
const WAITING_LIMIT: Duration = Duration::from_secs(60 * 60);
/// No clock overflows by this much.
const FOR_EVER: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// An end this small is taken even by a full store, or the task could never leave.
const SMALL_END: usize = 4096;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub tasks: usize,
    pub bytes: usize,
}

pub struct Memory {
    tables: Arc<Mutex<Tables>>,
    capacity: Capacity,
    /// Push settings leave with their task.
    webhooks: Option<Webhooks>,
    observer: OnceLock<Weak<dyn Observer>>,
}

type Id = Arc<str>;

#[derive(Default)]
struct Tables {
    entries: HashMap<Id, Entry>,
    by_owner: BTreeMap<Owner, Owned>,
    by_message: HashMap<MessageKey, Id>,
    /// In the order in which they finished.
    finished: VecDeque<(Instant, Id)>,
    waiting: BTreeSet<(Instant, Id)>,
    bytes: usize,
    finished_bytes: usize,
    keep_for: Option<Duration>,
    /// Tasks that have left, and whose push settings have yet to.
    left: Vec<Id>,
    /// It runs while any task waits.
    timer: Option<JoinHandle<()>>,
}

struct Entry {
    id: Id,
    record: Arc<Record>,
    keys: Vec<MessageKey>,
    expires: Option<Instant>,
}

#[derive(Default)]
struct Owned {
    ids: HashSet<Id>,
    open: usize,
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

impl Tables {
    fn commit(&mut self, record: &Record, events: &[Event], most: Capacity) -> Result<(), Fault> {
        let (id, is_new) = (record.origin.id.as_str(), record.version == 0);
        if !is_new && self.entries.get(id).ok_or(Fault::Gone)?.record.version != record.version {
            return Err(Fault::Stale);
        }
        let added = events.iter().map(Event::bytes).sum::<usize>();
        let is_small_end = matches!(events, [Event::End(end)] if end.state.is_terminal())
            && added <= SMALL_END + record.origin.context_id.len();
        let (tasks, bytes) = if is_new { (1, added + record.bytes()) } else { (0, added) };
        let is_over =
            |held, held_bytes| held + tasks > most.tasks || held_bytes + bytes > most.bytes;
        let open = self.entries.len() - self.finished.len();
        if is_over(open, self.bytes - self.finished_bytes) && !is_small_end {
            return Err(Fault::Full);
        }
        while is_over(self.entries.len(), self.bytes) && !self.finished.is_empty() {
            self.remove_oldest();
        }
        if is_new {
            self.insert(record);
        }
        self.change(id, events);
        Ok(())
    }

    fn insert(&mut self, record: &Record) {
        let id = Id::from(record.origin.id.as_str());
        let owned = self.by_owner.entry(record.origin.owner.clone()).or_default();
        owned.ids.insert(id.clone());
        owned.open += 1;
        self.bytes += record.bytes();
        let record = Arc::new(record.clone());
        self.entries.insert(id.clone(), Entry { id, record, keys: Vec::new(), expires: None });
    }

    /// For a task that has not finished.
    fn change(&mut self, id: &str, events: &[Event]) {
        let at = Instant::now();
        let Some(Entry { id, record, keys, expires }) = self.entries.get_mut(id) else { return };
        let record = Arc::make_mut(record);
        self.bytes -= record.bytes();
        for event in events {
            record.apply(event);
            if let Event::Start { key: Some(key), .. } = event {
                keys.push(*key);
                self.by_message.insert(*key, id.clone());
            }
        }
        let bytes = record.bytes();
        self.bytes += bytes;
        if let Some(expires) = expires.take() {
            self.waiting.remove(&(expires, id.clone()));
        }
        if record.is_waiting() {
            let limit = self.keep_for.unwrap_or(WAITING_LIMIT);
            self.waiting.insert((*expires.insert(at + limit), id.clone()));
        } else if record.status.state.is_terminal() {
            self.finished.push_back((at, id.clone()));
            self.finished_bytes += bytes;
            self.by_owner.get_mut(&record.origin.owner).into_iter().for_each(|it| it.open -= 1);
        }
    }

    fn remove_oldest(&mut self) {
        let oldest = self.finished.pop_front().and_then(|(_, id)| self.entries.remove(&id));
        let Some(Entry { id, record, keys, .. }) = oldest else { return };
        self.left.push(id.clone());
        self.bytes -= record.bytes();
        self.finished_bytes -= record.bytes();
        for key in keys {
            self.by_message.remove(&key);
        }
        if let Some(owned) = self.by_owner.get_mut(&record.origin.owner) {
            owned.ids.remove(&id);
            if owned.ids.is_empty() {
                self.by_owner.remove(&record.origin.owner);
            }
        }
    }

    /// Tries each subset of `rest` after `start`, but none that no owner begins with.
    fn within<'a>(&'a self, start: &mut Vec<Pair>, rest: &[Pair], found: &mut Vec<&'a Owned>) {
        for (index, pair) in rest.iter().enumerate() {
            start.push(pair.clone());
            let from = (Bound::Included(start.as_slice()), Bound::Unbounded);
            let next = self.by_owner.range::<[Pair], _>(from).next();
            if let Some((owner, owned)) = next.filter(|it| it.0.pairs().starts_with(start)) {
                found.extend((owner.pairs() == start).then_some(owned));
                self.within(start, &rest[index + 1..], found);
            }
            start.pop();
        }
    }
}
