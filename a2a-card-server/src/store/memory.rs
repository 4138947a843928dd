//! The default store: bounded, and indexed by owner.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use a2a::{A2AError, Message, Part, Role, Task, TaskState, TaskStatus};
use tokio::time::Instant;

use super::stamp::Stamp;
use crate::security::{Owner, Pair};

/// How long a task may wait for input.
const WAITING_LIMIT: Duration = Duration::from_secs(60 * 60);

type Id = Arc<str>;

pub struct Memory {
    max_tasks: usize,
    entries: HashMap<Id, Entry>,
    /// Without the anonymous tasks, which are never listed.
    by_owner: BTreeMap<Owner, HashSet<Id>>,
    /// In the order in which they finished.
    finished: VecDeque<Id>,
    waiting: BTreeSet<(Instant, Id)>,
}

struct Entry {
    id: Id,
    task: Arc<Task>,
    /// Beside the task rather than in it, where it would be a third of each copy.
    stamp: Arc<Stamp>,
    expires: Option<Instant>,
}

/// No task has finished, so none can make room.
pub struct Full;

impl Memory {
    pub fn new(max_tasks: usize) -> Self {
        let (entries, by_owner, finished, waiting) = Default::default();
        Self { max_tasks, entries, by_owner, finished, waiting }
    }

    /// Gives the task that left to make room, if one did.
    pub fn create(&mut self, task: Task, stamp: Stamp) -> Result<Option<Arc<Task>>, Full> {
        let is_full = self.entries.len() >= self.max_tasks;
        let evicted = if is_full { Some(self.evict().ok_or(Full)?) } else { None };
        let id = Id::from(task.id.as_str());
        let owner = &stamp.owner;
        if let Some(ids) = self.by_owner.get_mut(owner) {
            ids.insert(id.clone());
        } else if !owner.is_anonymous() {
            self.by_owner.insert(owner.clone(), HashSet::from([id.clone()]));
        }
        let (task, stamp) = (Arc::new(task), Arc::new(stamp));
        self.entries.insert(id.clone(), Entry { id, task, stamp, expires: None });
        Ok(evicted)
    }

    pub fn get(&self, id: &str) -> Option<Arc<Task>> {
        self.entries.get(id).map(|entry| entry.task.clone())
    }

    pub fn get_stamped(&self, id: &str) -> Option<(Arc<Task>, Arc<Stamp>)> {
        self.entries.get(id).map(|entry| (entry.task.clone(), entry.stamp.clone()))
    }

    /// A task that has finished is never changed.
    pub fn change(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut Arc<Task>),
    ) -> Result<Arc<Task>, A2AError> {
        let entry = self.entries.get_mut(id).ok_or_else(|| A2AError::task_not_found(id))?;
        if entry.task.status.state.is_terminal() {
            return Err(A2AError::task_not_cancelable(id));
        }
        change(&mut entry.task);
        let task = entry.task.clone();
        if let Some(expires) = entry.expires.take() {
            self.waiting.remove(&(expires, entry.id.clone()));
        }
        if task.status.state.is_terminal() {
            self.finished.push_back(entry.id.clone());
        } else if task.status.state == TaskState::InputRequired {
            let expires = *entry.expires.insert(Instant::now() + WAITING_LIMIT);
            self.waiting.insert((expires, entry.id.clone()));
        }
        Ok(task)
    }

    pub fn cancel(&mut self, id: &str, why: Option<&str>) -> Result<Arc<Task>, A2AError> {
        let message = why.map(|why| Message::new(Role::Agent, vec![Part::text(why)]));
        let timestamp = Some(std::time::SystemTime::now().into());
        let status = TaskStatus { state: TaskState::Canceled, message, timestamp };
        self.change(id, |task| Arc::make_mut(task).status = status)
    }

    /// Cancels the tasks that have waited too long. No timer is needed, as every use calls this.
    pub fn expire(&mut self) {
        while self.waiting.first().is_some_and(|(expires, _)| *expires <= Instant::now()) {
            if let Some((_, id)) = self.waiting.pop_first() {
                let _ = self.cancel(&id, Some("No input came within an hour."));
            }
        }
    }

    /// The tasks of every owner whose pairs `proved` all has.
    pub fn listed_for(&self, proved: &Owner) -> Vec<Arc<Task>> {
        let mut tasks = Vec::new();
        self.collect(&mut Vec::new(), proved.pairs(), &mut tasks);
        tasks
    }

    /// Tries each subset of `rest` after `start`, but none that no owner begins with.
    fn collect(&self, start: &mut Vec<Pair>, rest: &[Pair], tasks: &mut Vec<Arc<Task>>) {
        for (index, pair) in rest.iter().enumerate() {
            start.push(pair.clone());
            let from = (Bound::Included(start.as_slice()), Bound::Unbounded);
            let next = self.by_owner.range::<[Pair], _>(from).next();
            if let Some((owner, ids)) = next.filter(|(owner, _)| owner.pairs().starts_with(start)) {
                if owner.pairs() == start {
                    tasks.extend(ids.iter().filter_map(|id| self.get(id)));
                }
                self.collect(start, &rest[index + 1..], tasks);
            }
            start.pop();
        }
    }

    fn evict(&mut self) -> Option<Arc<Task>> {
        let Entry { id, task, stamp, .. } = self.entries.remove(&self.finished.pop_front()?)?;
        if let Some(ids) = self.by_owner.get_mut(&stamp.owner) {
            ids.remove(&id);
            if ids.is_empty() {
                self.by_owner.remove(&stamp.owner);
            }
        }
        Some(task)
    }
}
