//! One agent, on `Server` and by hand on the bare SDK. Both check a key and keep as many tasks.

use std::sync::Arc;

use a2a::{
    A2AError, Artifact, Message, Part, StreamResponse, TaskArtifactUpdateEvent, TaskState,
    TaskStatus, TaskStatusUpdateEvent,
};
use a2a_card::Card;
use a2a_card::server::{BuildError, Caller, Server};
use a2a_server::jsonrpc::jsonrpc_router;
use a2a_server::{
    AgentExecutor, DefaultRequestHandler, ExecutorContext, InMemoryTaskStore, ServiceParams,
};
use axum::Router;
use futures::stream::{self, BoxStream};

fn locate(number: &str) -> String {
    format!("{number} is at the depot")
}

macro_rules! agent {
    ($module:ident $($qualifier:ident)?) => {
        /// Tracks parcels.
        #[a2a_card::manifest(
            name = "Parcels",
            interface(url = "https://parcels.example/rpc"),
            interface(url = "https://parcels.example/v0", protocol_version = "0.3"),
            security_scheme(name = "key", api_key(location = "header", name = "X-Key")),
            security("key" = []),
            dispatch
        )]
        pub mod $module {
            /// Says where a parcel is.
            #[a2a_card::skill(tags = ["parcels"])]
            $($qualifier)? fn track(number: &str) -> String {
                super::locate(number)
            }
        }
    };
}

agent!(awaited async);
agent!(blocking);

pub fn ours(card: Card, max_tasks: usize) -> Result<Router, BuildError> {
    let server = Server::new(card)
        .max_tasks(max_tasks)
        .authenticate(async |credential| credential.secret().strip_prefix("key-").map(Caller::new));
    Ok(Router::new().fallback_service(server.build()?))
}

pub fn by_hand(max_tasks: usize) -> Router {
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
        let artifact = Artifact {
            artifact_id: a2a::new_artifact_id(),
            parts: vec![Part::text(locate(number))],
            name: None,
            description: None,
            metadata: None,
            extensions: None,
        };
        let (task_id, context_id) = context.task_info();
        let answer = TaskArtifactUpdateEvent {
            task_id: task_id.clone(),
            context_id: context_id.clone(),
            artifact,
            append: None,
            last_chunk: Some(true),
            metadata: None,
        };
        let status = TaskStatus { state: TaskState::Completed, message: None, timestamp: None };
        let end = TaskStatusUpdateEvent { task_id, context_id, status, metadata: None };
        let events = [StreamResponse::ArtifactUpdate(answer), StreamResponse::StatusUpdate(end)];
        Box::pin(stream::iter(events.map(Ok)))
    }

    fn cancel(&self, _: ExecutorContext) -> Events {
        Box::pin(stream::empty())
    }
}
