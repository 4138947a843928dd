//! One page of a caller's tasks, newest first.

use std::cmp::Reverse;
use std::sync::Arc;

use a2a::{A2AError, ListTasksRequest, Task};
use a2a_server::pagination::resolve_page_size;

pub struct Page {
    pub tasks: Vec<Arc<Task>>,
    /// The place of the last task, so that new tasks do not shift the next page.
    pub next_token: String,
    pub size: usize,
    pub total: usize,
}

pub fn page(mut tasks: Vec<Arc<Task>>, request: &ListTasksRequest) -> Result<Page, A2AError> {
    tasks.retain(|task| matches(task, request));
    let (total, size) = (tasks.len(), resolve_page_size(request.page_size));
    if let Some(token) = request.page_token.as_deref().filter(|token| !token.is_empty()) {
        let last = token.split_once('.').and_then(|(time, id)| Some((time.parse().ok()?, id)));
        let last = last.ok_or_else(|| {
            A2AError::invalid_params("`pageToken` is not a `nextPageToken` of this agent")
        })?;
        tasks.retain(|task| place(task) < last);
    }
    let newest_first = |a: &Arc<Task>, b: &Arc<Task>| Reverse(place(a)).cmp(&Reverse(place(b)));
    let mut next_token = String::new();
    if tasks.len() > size {
        let (time, id) = place(tasks.select_nth_unstable_by(size - 1, newest_first).1);
        next_token = format!("{time}.{id}");
        tasks.truncate(size);
    }
    tasks.sort_unstable_by(newest_first);
    Ok(Page { tasks, next_token, size, total })
}

fn place(task: &Task) -> (i64, &str) {
    let time = task.status.timestamp.and_then(|time| time.timestamp_nanos_opt());
    (time.unwrap_or_default(), &task.id)
}

fn matches(task: &Task, request: &ListTasksRequest) -> bool {
    request.context_id.as_ref().is_none_or(|id| id.is_empty() || *id == task.context_id)
        && request.status.as_ref().is_none_or(|state| *state == task.status.state)
        && task.status.timestamp >= request.status_timestamp_after
}
