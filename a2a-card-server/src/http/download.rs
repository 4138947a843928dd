//! Hands a response to its connection a little at a time. The rest stays here, where it counts
//! against the budget and can be dropped if its caller does not read.

use std::error::Error;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};

use bytes::{Buf as _, Bytes};
use http_body::{Body as _, Frame, SizeHint};
use http_body_util::BodyExt as _;

use super::budget::{Budget, Claim, Holder, MOST_BYTES, Terms, UNCOUNTED};
use super::response::Body;
use crate::{LOG, locked};

type Failure = Box<dyn Error + Send + Sync>;

const DROPPED: &str = "a response was dropped unread, as others needed its memory";

struct Download {
    /// `None` once it has been given up.
    source: Arc<Mutex<Option<Source>>>,
    claim: Claim,
}

struct Source {
    body: Body,
    /// What is left of the body's last frame, which is one event of a stream.
    unread: Bytes,
    /// That frame is in memory whole until all of it is read.
    frame_bytes: usize,
}

pub fn paced(body: Body, budget: &Arc<Budget>) -> Body {
    if body.size_hint().upper().is_some_and(|bytes| bytes <= UNCOUNTED as u64) {
        return body;
    }
    let source = Arc::new(Mutex::new(Some(Source { body, unread: Bytes::new(), frame_bytes: 0 })));
    let claim = Claim::new(budget, Arc::<Mutex<_>>::downgrade(&source));
    let mut download = Download { source, claim };
    // The first frame is ready, and must count even if the connection never asks for it.
    if let Poll::Ready(Some(Err(_))) = download.fill(&mut Context::from_waker(Waker::noop())) {
        locked(&download.source).take();
    }
    download.boxed_unsync()
}

impl Holder for Mutex<Option<Source>> {
    fn give_up(&self) {
        tracing::warn!(target: LOG, "{DROPPED}");
        let source = locked(self).take();
        drop(source);
    }
}

impl Download {
    /// Takes the body's next frame, unless part of the last one is unread.
    fn fill(&mut self, context: &mut Context) -> Poll<Option<Result<(), Failure>>> {
        let mut source = locked(&self.source);
        let Some(Source { body, unread, frame_bytes }) = &mut *source else {
            return Poll::Ready(Some(Err(DROPPED.into())));
        };
        while unread.is_empty() {
            let Some(frame) = ready!(Pin::new(&mut *body).poll_frame(context)?) else {
                return Poll::Ready(None);
            };
            *unread = frame.into_data().unwrap_or_default();
            *frame_bytes = unread.len();
        }
        let bytes = *frame_bytes;
        drop(source);
        Poll::Ready(Some(self.count(bytes)))
    }

    fn take_chunk(&mut self) -> Result<Frame<Bytes>, Failure> {
        let mut source = locked(&self.source);
        let Source { unread, frame_bytes, .. } = source.as_mut().ok_or(DROPPED)?;
        if *frame_bytes <= UNCOUNTED {
            return Ok(Frame::data(std::mem::take(unread)));
        }
        // A copy, as a slice would keep the whole frame in memory.
        let chunk = Bytes::copy_from_slice(&unread[..unread.len().min(UNCOUNTED)]);
        unread.advance(chunk.len());
        if unread.is_empty() {
            *unread = Bytes::new();
            drop(source);
            self.count(0)?;
        }
        Ok(Frame::data(chunk))
    }

    /// A frame that is larger than the budget takes all of it.
    fn count(&mut self, bytes: usize) -> Result<(), Failure> {
        self.claim.resize(bytes.min(MOST_BYTES), Terms::ANY_ROOM).map_err(|_| DROPPED.into())
    }
}

impl http_body::Body for Download {
    type Data = Bytes;
    type Error = Failure;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Failure>>> {
        Poll::Ready(ready!(self.fill(context)?).map(|()| self.take_chunk()))
    }

    fn size_hint(&self) -> SizeHint {
        let source = locked(&self.source);
        let exact = source
            .as_ref()
            .and_then(|source| Some(source.body.size_hint().exact()? + source.unread.len() as u64));
        exact.map_or_else(SizeHint::new, SizeHint::with_exact)
    }
}
