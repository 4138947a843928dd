//! What the agent does, on whichever server.

use futures::{Stream, StreamExt as _, stream};

pub fn locate(number: &str) -> String {
    format!("{number} is at the depot")
}

/// A message that is a count asks for that many pieces before the answer.
pub fn pieces(text: &str) -> impl Stream<Item = String> + use<> {
    stream::iter(0..text.parse().unwrap_or(0)).then(async |_| {
        // As a handler does that waits for a model. Without it, the SDK drops its reader.
        tokio::task::yield_now().await;
        "piece ".to_owned()
    })
}
