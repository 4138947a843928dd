//! The turns that this server is running, at most one for each task.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use a2a::{Task, TaskState};
use tokio::sync::watch;

#[derive(Default)]
pub struct Turns(Mutex<HashMap<String, Turn>>);

/// A view of one turn.
#[derive(Clone, Default)]
pub struct Turn(watch::Sender<State>);

#[derive(Default)]
struct State {
    is_stopped: bool,
    /// Its last event is on its way, and a caller may already have read it.
    is_closing: bool,
    is_over: bool,
    /// The task as the turn left it, which the store may since have dropped to make room.
    result: Option<Arc<Task>>,
}

/// The right to run a task's turn, which ends when this is dropped.
pub struct Claim {
    turns: Arc<Turns>,
    task_id: String,
    pub turn: Turn,
}

impl Turns {
    /// `None` while another turn runs.
    pub async fn claim(self: &Arc<Self>, task_id: &str) -> Option<Claim> {
        loop {
            let running = match self.lock().entry(task_id.to_owned()) {
                Entry::Occupied(running) => running.get().clone(),
                Entry::Vacant(free) => {
                    let turn = free.insert(Turn::default()).clone();
                    return Some(Claim { turns: self.clone(), task_id: task_id.to_owned(), turn });
                }
            };
            if !running.0.borrow().is_closing {
                return None;
            }
            running.over().await;
        }
    }

    pub fn is_running(&self, task_id: &str) -> bool {
        self.lock().contains_key(task_id)
    }

    /// Tells a task's turn, if it has one, what was stored.
    pub fn note(&self, task: &Arc<Task>) {
        if task.status.state != TaskState::Working
            && let Some(turn) = self.lock().get(&task.id)
        {
            turn.0.send_if_modified(|state| {
                state.result = Some(task.clone());
                false
            });
        }
    }

    pub fn stop(&self, task_id: &str) {
        if let Some(turn) = self.lock().get(task_id) {
            turn.0.send_modify(|state| (state.is_stopped, state.is_closing) = (true, true));
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Turn>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turn {
    pub fn close(&self) {
        self.0.send_if_modified(|state| {
            state.is_closing = true;
            false
        });
    }

    /// Waits until the task is cancelled or the turn is over.
    pub async fn stopped(self) {
        let _ = self.0.subscribe().wait_for(|state| state.is_stopped).await;
    }

    /// Waits for the end. `None` if it could not be stored.
    pub async fn over(&self) -> Option<Arc<Task>> {
        self.0.subscribe().wait_for(|state| state.is_over).await.ok()?.result.clone()
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.turns.lock().remove(&self.task_id);
        self.turn.0.send_modify(|state| (state.is_stopped, state.is_over) = (true, true));
    }
}
