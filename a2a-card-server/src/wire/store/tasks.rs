//! One door to either store, which gives a caller only its own tasks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use a2a::error_code::{TASK_NOT_CANCELABLE, TASK_NOT_FOUND};
use a2a::{A2AError, ListTasksRequest, ListTasksResponse, Task};
use a2a_card_core::rules::finding::quoted;
use a2a_server::pagination::MAX_PAGE_SIZE;
use a2a_server::{PushConfigStore as _, TaskStore};

use super::foreign::{Foreign, shielded};
use super::memory::{Full, Memory};
use super::page::page;
use super::stamp::Stamp;
use crate::rejection::{Kind, Rejection};
use crate::security::{Identity, Owner};

pub enum Tasks {
    /// With the store of push settings, which leave with their task.
    Ours(Mutex<Memory>, Option<Foreign>),
    Theirs(Box<dyn TaskStore>),
}

impl Tasks {
    pub fn in_memory(max_tasks: usize, push_settings: Option<Foreign>) -> Self {
        Self::Ours(Mutex::new(Memory::new(max_tasks)), push_settings)
    }

    pub async fn create(
        &self,
        mut task: Task,
        owner: &Owner,
        skill_id: &str,
    ) -> Result<(), Rejection> {
        let stamp = Stamp { owner: owner.clone(), skill_id: skill_id.to_owned() };
        match self {
            Self::Ours(memory, push_settings) => {
                let evicted = lock(memory).create(task, stamp).map_err(|Full| {
                    Rejection::new(Kind::Full, "the agent has too many open tasks; try again later")
                })?;
                if let Some((evicted, push_settings)) = evicted.zip(push_settings.as_ref()) {
                    // A failure is in the log, and is no fault of this caller's.
                    let _ = push_settings.delete_all(&evicted.id).await;
                }
                Ok(())
            }
            Self::Theirs(store) => {
                stamp.put(&mut task);
                shielded(&[], store.create(task)).await.map(drop).map_err(|_| Rejection::internal())
            }
        }
    }

    /// Another's task is not found, in the same words as one that does not exist.
    pub async fn reach(
        &self,
        identity: &Identity,
        id: &str,
    ) -> Result<(Arc<Task>, Arc<Stamp>), A2AError> {
        let stamped = match self {
            Self::Ours(memory, _) => lock(memory).get_stamped(id),
            Self::Theirs(_) => (self.get_unchecked(id).await?)
                .and_then(|task| Stamp::of(&task).map(|stamp| (task, Arc::new(stamp)))),
        };
        stamped
            .filter(|(_, stamp)| identity.owner().reaches(&stamp.owner))
            .ok_or_else(|| A2AError::task_not_found(&quoted(id)))
    }

    pub async fn list(
        &self,
        identity: &Identity,
        request: &ListTasksRequest,
    ) -> Result<ListTasksResponse, A2AError> {
        let own = match self {
            _ if identity.owner().is_anonymous() => Vec::new(),
            Self::Ours(memory, _) => lock(memory).listed_for(identity.owner()),
            Self::Theirs(store) => scan(&**store, identity.owner(), request).await?,
        };
        let page = page(own, request)?;
        let shown = page.tasks.into_iter().map(|task| {
            let mut task = outward(Arc::unwrap_or_clone(task), request.history_length);
            task.artifacts.take_if(|_| request.include_artifacts != Some(true));
            task
        });
        let count = |count: usize| count.try_into().unwrap_or(i32::MAX);
        Ok(ListTasksResponse {
            tasks: shown.collect(),
            next_page_token: page.next_token,
            page_size: count(page.size),
            total_size: count(page.total),
        })
    }

    /// For a task that [`Self::reach`] has found, or that this request made.
    pub async fn get_unchecked(&self, id: &str) -> Result<Option<Arc<Task>>, A2AError> {
        match self {
            Self::Ours(memory, _) => Ok(lock(memory).get(id)),
            Self::Theirs(store) => match shielded(&[TASK_NOT_FOUND], store.get(id)).await {
                Err(error) if error.code == TASK_NOT_FOUND => Ok(None),
                result => Ok(result?.map(Arc::new)),
            },
        }
    }

    pub async fn update(&self, task: &Arc<Task>) -> Result<(), A2AError> {
        match self {
            Self::Ours(memory, _) => {
                lock(memory).change(&task.id, |old| *old = task.clone()).map(drop)
            }
            Self::Theirs(store) => shielded(&[], store.update(Task::clone(task))).await.map(drop),
        }
    }

    /// Changes a task of our store in one step. `None` if it has ended, or the store is not ours.
    pub fn change_now(&self, id: &str, change: impl FnOnce(&mut Task)) -> Option<Arc<Task>> {
        let Self::Ours(memory, _) = self else { return None };
        lock(memory).change(id, |task| change(Arc::make_mut(task))).ok()
    }

    pub async fn cancel(&self, id: &str) -> Result<Arc<Task>, A2AError> {
        match self {
            Self::Ours(memory, _) => lock(memory).cancel(id, None),
            Self::Theirs(store) => {
                let expected = [TASK_NOT_FOUND, TASK_NOT_CANCELABLE];
                shielded(&expected, store.begin_cancel(id)).await.map(Arc::new)
            }
        }
    }
}

/// The task as a caller may see it.
pub fn outward(mut task: Task, history_length: Option<i32>) -> Task {
    Stamp::remove(&mut task);
    if let Some((history, length)) = task.history.as_mut().zip(history_length) {
        history.drain(..history.len().saturating_sub(length.try_into().unwrap_or(0)));
    }
    task
}

fn lock(memory: &Mutex<Memory>) -> MutexGuard<'_, Memory> {
    let mut memory = memory.lock().unwrap_or_else(PoisonError::into_inner);
    memory.expire();
    memory
}

/// The SDK's trait cannot list by owner, so every page is read.
async fn scan(
    store: &dyn TaskStore,
    proved: &Owner,
    request: &ListTasksRequest,
) -> Result<Vec<Arc<Task>>, A2AError> {
    let page_size = MAX_PAGE_SIZE.try_into().ok();
    let mut request = ListTasksRequest { page_size, page_token: None, ..request.clone() };
    // By id, as pages may shift while they are read.
    let mut own = HashMap::new();
    loop {
        let ListTasksResponse { tasks, next_page_token, .. } =
            shielded(&[], store.list(&request)).await?;
        for task in tasks {
            if Stamp::of(&task).is_some_and(|stamp| proved.lists(&stamp.owner)) {
                own.insert(task.id.clone(), Arc::new(task));
            }
        }
        if next_page_token.is_empty() || request.page_token.as_ref() == Some(&next_page_token) {
            return Ok(own.into_values().collect());
        }
        request.page_token = Some(next_page_token);
    }
}
