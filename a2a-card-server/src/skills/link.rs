//! What joins a running handler to its turn: what it says, and the calls that end the turn.

use std::sync::{Mutex, OnceLock};

use a2a_card_core::rules::finding::quoted;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use tokio::sync::mpsc::Sender;

use super::replay::Replay;
use super::reply::Outcome;
use super::script::{Script, Source};
use crate::locked;

/// What a handler has to say before its end, in order.
pub enum Said {
    Progress(String),
    Append(String),
}

pub struct Link {
    says: Sender<Said>,
    progress: Mutex<Progress>,
    /// Only an async handler can be stopped and run again.
    is_async: bool,
    /// Set once, to whether the turn was cancelled.
    end: OnceLock<bool>,
    stopped: Notify,
}

struct Progress {
    replay: Replay,
    /// How the turn ends, if not by the handler's return.
    outcome: Option<Outcome>,
}

impl Link {
    pub fn new(says: Sender<Said>, script: Script, is_async: bool) -> Self {
        let progress = Mutex::new(Progress { replay: Replay::new(script), outcome: None });
        Self { says, progress, is_async, end: OnceLock::new(), stopped: Notify::new() }
    }

    pub async fn say(&self, said: Said) {
        let is_repeat = {
            let replay = &mut locked(&self.progress).replay;
            if let Said::Append(text) = &said {
                replay.count_appended(text);
            }
            replay.is_repeating()
        };
        // Yielding lets a busy handler be dropped.
        if is_repeat || self.says.send(said).await.is_err() {
            tokio::task::yield_now().await;
        }
    }

    pub fn can_ask(&self) -> bool {
        self.is_async && self.end.get().is_none()
    }

    pub fn is_cancelled(&self) -> bool {
        self.end.get() == Some(&true)
    }

    /// The answer to the next `ask`. `None` if the turn is to end.
    pub fn ask<T>(
        &self,
        question: String,
        read: impl FnOnce(&Source) -> Result<T, String>,
    ) -> Option<T> {
        let answer = {
            let progress = locked(&self.progress);
            progress.replay.answer_to(&question).filter(|_| progress.outcome.is_none())
        };
        let text = match answer.as_ref().map(read) {
            Some(Ok(answer)) => {
                locked(&self.progress).replay.pass(1);
                return Some(answer);
            }
            Some(Err(why)) => format!("{why}\n{question}"),
            None => question.clone(),
        };
        let Progress { replay, outcome } = &mut *locked(&self.progress);
        outcome.get_or_insert_with(|| replay.ask(question).err().unwrap_or(Outcome::Asked(text)));
        self.stopped.notify_one();
        None
    }

    /// `None` if the turn is to end.
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        self.try_once(name, work).await.map_err(|outcome| self.stop(outcome)).ok()
    }

    /// Serde's errors are left out, as they quote the value.
    async fn try_once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        work: impl Future<Output = T>,
    ) -> Result<T, Outcome> {
        let problem = |problem| format!("the `once` {} {problem}", quoted(name));
        let stored = locked(&self.progress).replay.begin_once(name)?;
        if let Some(stored) = stored {
            let changed = |_| Outcome::AgentChanged(problem("cannot read its stored value"));
            return serde_json::from_str(stored.get()).map_err(changed);
        }
        let first_place = locked(&self.progress).replay.place();
        let value = work.await;
        let unwritable = |_| Outcome::Defect(problem("gave a value that JSON cannot hold"));
        let stored = serde_json::value::to_raw_value(&value).map_err(unwritable)?;
        let replay = &mut locked(&self.progress).replay;
        replay.end_once(name, stored, replay.place() - first_place);
        Ok(value)
    }

    pub fn stop(&self, outcome: Outcome) {
        locked(&self.progress).outcome.get_or_insert(outcome);
        self.stopped.notify_one();
    }

    /// Waits until a call has ended the turn.
    pub async fn stopped(&self) {
        self.stopped.notified().await;
    }

    /// How the turn ends, and what it adds to the stored script. `input` is what it ran on.
    pub fn finish(
        &self,
        returned: Outcome,
        input: impl FnOnce() -> Source,
    ) -> (Outcome, Option<String>) {
        self.end.get_or_init(|| false);
        let Progress { replay, outcome, .. } = &mut *locked(&self.progress);
        replay.finish(outcome.take().unwrap_or(returned), input)
    }

    /// Unless the turn has finished, it was cancelled.
    pub fn close(&self) {
        self.end.get_or_init(|| true);
    }
}
