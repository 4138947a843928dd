//! The tasks, their indexes, and which of them leave.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio::time::Instant;

use crate::record::{Event, MessageKey, Record};
use crate::security::{Owner, Pair};
use crate::store::contract::Fault;

/// How long a task may wait for input, unless the user says.
const WAITING_LIMIT: Duration = Duration::from_secs(60 * 60);

/// An end this small is taken even by a full store, or the task could never leave.
const SMALL_END: usize = 4096;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub tasks: usize,
    pub bytes: usize,
}

type Id = Arc<str>;

#[derive(Default)]
pub struct Tables {
    pub entries: HashMap<Id, Entry>,
    pub by_owner: BTreeMap<Owner, Owned>,
    pub by_message: HashMap<MessageKey, Id>,
    /// In the order in which they finished.
    pub finished: VecDeque<(Instant, Id)>,
    pub waiting: BTreeSet<(Instant, Id)>,
    pub bytes: usize,
    pub finished_bytes: usize,
    pub keep_for: Option<Duration>,
    /// Tasks that have left, and whose push settings have yet to.
    pub left: Vec<Id>,
    /// It runs while any task waits.
    pub timer: Option<JoinHandle<()>>,
}

pub struct Entry {
    pub id: Id,
    pub record: Arc<Record>,
    pub keys: Vec<MessageKey>,
    pub expires: Option<Instant>,
}

#[derive(Default)]
pub struct Owned {
    pub ids: HashSet<Id>,
    pub open: usize,
}

impl Tables {
    pub fn commit(
        &mut self,
        record: &Record,
        events: &[Event],
        most: Capacity,
    ) -> Result<(), Fault> {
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

    pub fn remove_oldest(&mut self) {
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
    pub fn within<'a>(&'a self, start: &mut Vec<Pair>, rest: &[Pair], found: &mut Vec<&'a Owned>) {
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
