//! A handler with a message that has passed every check.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt as _;
use tokio::sync::mpsc::Sender;

use super::call::{Call, Said};
use super::dispatch::{Handler, Invocation, States};
use super::modes::Modes;
use super::reply::{Ending, Outcome};
use super::threads::Threads;
use crate::LOG;

/// The only way to run a handler. Only `Offer::accept` makes one.
pub struct Job {
    pub(super) skill_id: &'static str,
    pub(super) handler: Handler,
    pub(super) outputs: Arc<Modes>,
    pub(super) states: Arc<States>,
    pub(super) threads: Arc<Threads>,
    pub(super) call: Call,
}

impl Job {
    pub fn skill_id(&self) -> &'static str {
        self.skill_id
    }

    /// The media type of what the handler appends.
    pub fn text_type(&self) -> Option<String> {
        self.outputs.text_type().map(String::from)
    }

    pub async fn run(self, says: Sender<Said>) -> Ending {
        let call = Call { says: Some(says), ..self.call };
        let invocation = Invocation { call, states: self.states, is_trial: false };
        let reply = match self.handler {
            Handler::Async(start) => {
                let work = async { Some(start(&invocation).ok()?.await) };
                AssertUnwindSafe(work).catch_unwind().await.ok().flatten()
            }
            Handler::Blocking(run) => self.threads.run(move || run(&invocation).ok()?).await,
        };
        let outcome = reply.map(|reply| reply.0).unwrap_or_else(|| {
            // Its text may hold anything, so it is left to the program's panic hook.
            tracing::error!(target: LOG, "the handler panicked");
            Outcome::internal()
        });
        outcome.ending(&self.outputs)
    }
}
