//! What joins a running handler to its turn: what it says, and how far it has come in its script.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};

use a2a_card_core::rules::finding::quoted;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use tokio::sync::mpsc::Sender;

use super::content::Content;
use super::reply::Outcome;
use super::script::{Script, Source, Step};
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
    script: Script,
    /// How many calls of `ask` have returned, and how many had an answer when the run began.
    asks: usize,
    answered: usize,
    names: HashSet<String>,
    /// How the turn ends, if not by the handler's return.
    outcome: Option<Outcome>,
}

impl Link {
    pub fn new(says: Sender<Said>, script: Script, is_async: bool) -> Self {
        let (answered, names) = (script.asks().len(), HashSet::new());
        let progress = Mutex::new(Progress { script, asks: 0, answered, names, outcome: None });
        Self { says, progress, is_async, end: OnceLock::new(), stopped: Notify::new() }
    }

    pub async fn say(&self, said: Said) {
        let is_repeat = {
            let progress = locked(&self.progress);
            progress.asks < progress.answered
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

    /// The answer to the next `ask`. `None` if the turn is to end with its question.
    pub fn ask<T>(
        &self,
        question: String,
        read: impl FnOnce(&Source) -> Result<T, String>,
    ) -> Option<T> {
        let answer = {
            let progress = locked(&self.progress);
            let asked =
                progress.script.asks().get(progress.asks).filter(|_| progress.outcome.is_none());
            asked.filter(|ask| ask.question == question).and_then(|ask| ask.answer.clone())
        };
        let text = match answer.as_ref().map(read) {
            Some(Ok(answer)) => {
                locked(&self.progress).asks += 1;
                return Some(answer);
            }
            Some(Err(why)) => format!("{why}\n{question}"),
            None => question.clone(),
        };
        let Progress { script, asks, outcome: outcome @ None, .. } = &mut *locked(&self.progress)
        else {
            return None;
        };
        script.add(Step::Ask { place: *asks, question, appended: 0 });
        *outcome = Some(Outcome::Asked(text));
        self.stopped.notify_one();
        None
    }

    /// `None` if the turn is to fail.
    pub async fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let (is_new_name, kept, asks_before) = {
            let Progress { script, asks, names, .. } = &mut *locked(&self.progress);
            let kept = script.once().get(name).inspect(|once| *asks += once.asks);
            (names.insert(name.to_owned()), kept.map(|once| once.value.clone()), *asks)
        };
        // Serde's errors are left out, as they quote the value.
        let problem = match kept {
            _ if !is_new_name => "was called twice with one name; give each call its own",
            Some(kept) => match serde_json::from_str(kept.get()) {
                Ok(value) => return Some(value),
                Err(_) => "has stored a value that its type cannot read",
            },
            None => {
                let value = work.await;
                if let Ok(stored) = serde_json::value::to_raw_value(&value) {
                    let mut progress = locked(&self.progress);
                    let asks = progress.asks - asks_before;
                    progress.script.add(Step::Once { name: name.to_owned(), value: stored, asks });
                    return Some(value);
                }
                "gave a value that JSON cannot hold"
            }
        };
        self.fail(format!("the `once` named {} {problem}", quoted(name)));
        None
    }

    pub fn fail(&self, cause: String) {
        locked(&self.progress).outcome.get_or_insert(Outcome::Defect(cause));
        self.stopped.notify_one();
    }

    /// Waits until a call has ended the turn.
    pub async fn stopped(&self) {
        self.stopped.notified().await;
    }

    /// How the turn ends, and what to keep for the next. `input` is what this one ran on.
    pub fn finish(&self, returned: Outcome, input: (usize, &Content)) -> (Outcome, Option<String>) {
        self.end.get_or_init(|| false);
        let Progress { script, outcome, .. } = &mut *locked(&self.progress);
        let outcome = outcome.take().unwrap_or(returned);
        match (&outcome, script.input()) {
            (Outcome::Asked(_), None) => script.add(Step::Input(Source::new(input.0, input.1))),
            (Outcome::Stopped(..), Some(_)) => script.add(Step::Restart),
            _ => {}
        }
        let script = outcome.waits().then(|| script.take_added()).flatten();
        (outcome, script)
    }

    /// Unless the turn has finished, it was cancelled.
    pub fn close(&self) {
        self.end.get_or_init(|| true);
    }
}
