//! A turn's updates, as the stream that the SDK stores, streams and pushes.

use std::sync::Arc;

use a2a::{A2AError, StreamResponse};
use futures_util::StreamExt as _;
use futures_util::stream::{self, BoxStream};
use tokio::sync::mpsc::Receiver;

use super::readers::Readers;
use super::turns::Claim;
use super::updates::Updates;
use crate::skills::call::Event;

pub type Stream = BoxStream<'static, Result<StreamResponse, A2AError>>;

struct Events {
    updates: Updates,
    said: Receiver<Event>,
    /// Taken from `said` ahead of its turn.
    held: Option<Event>,
    readers: Arc<Readers>,
    claim: Arc<Claim>,
}

/// The turn is over when the SDK drops the stream, which it does only after it has let go of the task.
pub fn stream(
    updates: Updates,
    said: Receiver<Event>,
    readers: Arc<Readers>,
    claim: Claim,
) -> Stream {
    let (stopped, claim) = (claim.turn.clone().stopped(), Arc::new(claim));
    let events = Events { updates, said, held: None, readers, claim: claim.clone() };
    let all = stream::unfold(events, async |mut events| Some((events.next().await?, events)));
    let held_to_the_end = move |event| {
        let _claim = &claim;
        Ok(event)
    };
    all.take_until(stopped).map(held_to_the_end).boxed()
}

impl Events {
    async fn next(&mut self) -> Option<StreamResponse> {
        if self.updates.ready.is_empty() && !self.updates.has_ended {
            let mut event = match self.held.take() {
                Some(event) => event,
                None => self.said.recv().await?,
            };
            if let Event::Append(text) = &mut event {
                self.join_following(text);
            }
            self.updates.add(event);
        }
        let update = self.updates.ready.pop_front()?;
        self.readers.make_room(&self.updates.task_id).await;
        if self.updates.has_ended && self.updates.ready.is_empty() {
            self.claim.turn.close();
        }
        Some(update)
    }

    /// The SDK copies the whole task for each event, so pieces that nobody watches go as one.
    fn join_following(&mut self, text: &mut String) {
        while self.held.is_none() && !self.readers.has_any(&self.updates.task_id) {
            match self.said.try_recv() {
                Ok(Event::Append(more)) => *text += &more,
                Ok(other) => self.held = Some(other),
                Err(_) => break,
            }
        }
    }
}
