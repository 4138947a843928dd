//! The executor and the store that the SDK's task machinery is given.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use a2a::{A2AError, ListTasksRequest, ListTasksResponse, Task};
use a2a_server::task_store::TaskVersion;
use a2a_server::{AgentExecutor, ExecutorContext, TaskStore};
use async_trait::async_trait;
use futures_util::{StreamExt as _, stream};

use super::events::Stream;
use super::readers::Readers;
use super::store::Tasks;
use super::turns::Turns;
use super::visit::internal;

/// What the engine and the SDK share.
pub struct Shared {
    pub tasks: Tasks,
    pub turns: Arc<Turns>,
    pub readers: Arc<Readers>,
    /// The events of each turn that the SDK is about to start.
    staged: Mutex<HashMap<String, Staged>>,
}

pub struct Staged {
    pub events: Stream,
    /// The task already holds the message that the SDK will add to it.
    pub has_message: bool,
}

impl Shared {
    pub fn new(tasks: Tasks) -> Self {
        Self { tasks, turns: Arc::default(), readers: Arc::default(), staged: Mutex::default() }
    }

    pub fn stage(&self, task_id: String, staged: Staged) {
        self.lock().insert(task_id, staged);
    }

    pub fn unstage(&self, task_id: &str) -> Option<Stream> {
        self.lock().remove(task_id).map(|staged| staged.events)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Staged>> {
        self.staged.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Plug(pub Arc<Shared>);

impl AgentExecutor for Plug {
    fn execute(&self, context: ExecutorContext) -> Stream {
        self.0.unstage(&context.task_id).unwrap_or_else(|| stream::iter([Err(internal())]).boxed())
    }

    fn cancel(&self, context: ExecutorContext) -> Stream {
        self.0.turns.stop(&context.task_id);
        stream::empty().boxed()
    }
}

#[async_trait]
impl TaskStore for Plug {
    /// The engine makes each task, with its owner. The SDK would only bring back one that left.
    async fn create(&self, task: Task) -> Result<TaskVersion, A2AError> {
        Err(A2AError::task_not_found(&task.id))
    }

    /// The SDK does not look at the version.
    async fn update(&self, task: Task) -> Result<TaskVersion, A2AError> {
        let task = Arc::new(task);
        self.0.tasks.update(&task).await?;
        self.0.turns.note(&task);
        Ok(0)
    }

    async fn get(&self, task_id: &str) -> Result<Option<Task>, A2AError> {
        let mut task = self.0.tasks.get_unchecked(task_id).await?.map(Arc::unwrap_or_clone);
        if let Some(task) = task.as_mut().filter(|task| !task.status.state.is_terminal())
            && self.0.lock().get(task_id).is_some_and(|staged| staged.has_message)
        {
            task.history = None;
        }
        Ok(task)
    }

    /// There is no list of everyone's tasks.
    async fn list(&self, _: &ListTasksRequest) -> Result<ListTasksResponse, A2AError> {
        Err(internal())
    }

    async fn begin_cancel(&self, task_id: &str) -> Result<Task, A2AError> {
        let task = self.0.tasks.cancel(task_id).await?;
        self.0.turns.note(&task);
        Ok(Arc::unwrap_or_clone(task))
    }
}
