//! The context of one message.

use std::fmt;
use std::sync::Arc;

use tokio::sync::mpsc::Sender;

use super::content::{Content, File, Turn};
use crate::security::caller::Caller;

/// The context of the message that is being answered. A handler takes it as `&Call`.
#[derive(Clone)]
pub struct Call {
    pub(crate) content: Arc<Content>,
    pub(crate) caller: Option<Caller>,
    /// `None` until there is a task.
    pub(crate) says: Option<Sender<Said>>,
}

/// What a handler has to say, in order.
pub enum Said {
    Progress(String),
    Append(String),
}

impl Call {
    /// Who is calling: by the first requirement that is met, the skill's before the card's,
    /// or else by the first credential that was proved.
    #[must_use]
    pub fn caller(&self) -> Option<&Caller> {
        self.caller.as_ref()
    }

    /// The message's text parts, joined by line breaks.
    #[must_use]
    pub fn text(&self) -> &str {
        self.content.text()
    }

    /// The conversation. Callers choose it, so key any memory by it and the caller together.
    #[must_use]
    pub fn context_id(&self) -> &str {
        &self.content.context_id
    }

    /// The task's earlier messages, oldest first.
    #[must_use]
    pub fn history(&self) -> &[Turn] {
        self.content.history()
    }

    /// The message's files.
    #[must_use]
    pub fn files(&self) -> &[File] {
        &self.content.files
    }

    /// Makes `text` the task's status, and streams it.
    ///
    /// This waits while a reader is behind, unless that takes nothing for ten seconds.
    /// In `route`, and after the handler has returned, it does nothing.
    pub async fn progress(&self, text: impl Into<String>) {
        self.send(Said::Progress(text.into())).await;
    }

    /// Streams the next piece of the answer. What the handler returns is the last piece.
    ///
    /// It waits as [`progress`](Self::progress) does.
    pub async fn append(&self, text: impl Into<String>) {
        self.send(Said::Append(text.into())).await;
    }

    async fn send(&self, said: Said) {
        // Once the task has ended, nobody listens. Yielding lets a busy handler be dropped.
        if let Some(says) = &self.says
            && says.send(said).await.is_err()
        {
            tokio::task::yield_now().await;
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut call = formatter.debug_struct("Call");
        call.field("caller", &self.caller).field("context_id", &self.context_id());
        call.finish_non_exhaustive()
    }
}
