//! A handler with a message that has passed every check.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt as _;
use tokio::sync::mpsc::Sender;
use tracing::Span;

use super::call::{Call, Event};
use super::dispatch::{Handler, Invocation, States};
use super::modes::{JSON, Modes};
use super::reply::{Outcome, Piece, Reply};
use crate::bounds::{MOST_DEPTH, is_too_deep};

/// The only way to run a handler. Only `Offer::accept` makes one.
pub struct Job {
    pub(super) skill_id: &'static str,
    pub(super) handler: Handler,
    pub(super) outputs: Arc<Modes>,
    pub(super) states: Arc<States>,
    pub(super) call: Call,
}

impl Job {
    pub fn skill_id(&self) -> &'static str {
        self.skill_id
    }

    pub fn outputs(&self) -> Arc<Modes> {
        self.outputs.clone()
    }

    /// Runs the handler. The last of `events` is always an [`Event::End`].
    pub async fn run(self, events: Sender<Event>) {
        let call = Call { events: Some(events), ..self.call };
        let invocation = Invocation { call: call.clone(), states: self.states, is_trial: false };
        let outcome = match reply(self.handler, invocation).await {
            Some(Reply(Outcome::Json(json))) if self.outputs.include(JSON) => {
                serde_json::from_str(&json).map_or_else(
                    |error| Outcome::unwritable(&error),
                    |value| Outcome::Done(Some(Piece::Data(value))),
                )
            }
            Some(Reply(outcome)) => outcome,
            None => {
                // Its text may hold anything, so it is left to the program's panic hook.
                tracing::error!("the handler panicked");
                Outcome::internal()
            }
        };
        let outcome = match outcome {
            Outcome::Done(Some(Piece::Data(data))) if is_too_deep(&data) => {
                Outcome::Failed(format!("the answer is nested over {MOST_DEPTH} deep"))
            }
            outcome => outcome,
        };
        call.send(Event::End(outcome)).await;
    }
}

async fn reply(handler: Handler, invocation: Invocation) -> Option<Reply> {
    match handler {
        Handler::Async(start) => {
            let work = async { Some(start(&invocation).ok()?.await) };
            AssertUnwindSafe(work).catch_unwind().await.ok()?
        }
        Handler::Blocking(run) => {
            let span = Span::current();
            let work = move || {
                // It may have been cancelled while it waited for a thread.
                invocation.call.events.as_ref().filter(|events| !events.is_closed())?;
                span.in_scope(|| run(&invocation).ok()?)
            };
            tokio::task::spawn_blocking(work).await.ok()?
        }
    }
}
