//! The agent by hand on the bare SDK.

use std::sync::Arc;

use a2a::{
    A2AError, Artifact, Message, Part, StreamResponse, TaskArtifactUpdateEvent, TaskState,
    TaskStatus, TaskStatusUpdateEvent,
};
use a2a_server::jsonrpc::jsonrpc_router;
use a2a_server::{
    AgentExecutor, DefaultRequestHandler, ExecutorContext, InMemoryTaskStore, ServiceParams,
};
use axum::Router;
use futures::StreamExt as _;
use futures::stream::{self, BoxStream};

use crate::work::{locate, pieces};

pub fn router(max_tasks: usize) -> Router {
    let store = InMemoryTaskStore::new().with_terminal_task_limit(max_tasks);
    let authorize = |params: &ServiceParams, _: Option<&str>| {
        let key = params.get("x-key").and_then(|values| values.first()?.strip_prefix("key-"));
        key.map(drop).ok_or_else(|| A2AError::invalid_request("no key"))
    };
    let handler = DefaultRequestHandler::new(Executor, store).with_authorizer(authorize);
    Router::new().nest("/rpc", jsonrpc_router(Arc::new(handler)))
}

struct Executor;

type Events = BoxStream<'static, Result<StreamResponse, A2AError>>;

impl AgentExecutor for Executor {
    /// The fewest events that complete a task with an artifact.
    fn execute(&self, context: ExecutorContext) -> Events {
        let number = context.message.as_ref().and_then(Message::text).unwrap_or_default();
        let texts = pieces(number).map(|text| (text, false));
        let texts = texts.chain(stream::iter([(locate(number), true)]));
        let (task_id, context_id) = context.task_info();
        let artifact_id = a2a::new_artifact_id();
        let answer = texts.enumerate().map(move |(index, (text, is_last))| {
            StreamResponse::ArtifactUpdate(TaskArtifactUpdateEvent {
                task_id: task_id.clone(),
                context_id: context_id.clone(),
                artifact: Artifact {
                    artifact_id: artifact_id.clone(),
                    parts: vec![Part::text(text)],
                    name: None,
                    description: None,
                    metadata: None,
                    extensions: None,
                },
                append: Some(index > 0),
                last_chunk: Some(is_last),
                metadata: None,
            })
        });
        let (task_id, context_id) = context.task_info();
        let status = TaskStatus { state: TaskState::Completed, message: None, timestamp: None };
        let end = TaskStatusUpdateEvent { task_id, context_id, status, metadata: None };
        answer.chain(stream::iter([StreamResponse::StatusUpdate(end)])).map(Ok).boxed()
    }

    fn cancel(&self, _: ExecutorContext) -> Events {
        Box::pin(stream::empty())
    }
}
