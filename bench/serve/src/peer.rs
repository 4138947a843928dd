//! The agent on `a2a-protocol-server`, which like `Server` keeps each caller's tasks apart.

use std::error::Error;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;

use a2a_protocol_server::{
    ApiKeyAuthInterceptor, EventEmitter, JsonRpcDispatcher, RequestHandlerBuilder, TaskStoreConfig,
    TenantAwarePostgresTaskStore, TenantAwareSqliteTaskStore, agent_executor, serve_with_addr,
};
use a2a_protocol_types::{Part, TaskState};
use futures::StreamExt as _;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions};

use crate::work::{locate, pieces};

struct Executor;

agent_executor!(Executor, |context, queue| async {
    let (emitter, number) = (EventEmitter::new(context, queue), context.message.text());
    let number = number.unwrap_or_default();
    let (mut pieces, mut is_appended) = (pin!(pieces(number)), false);
    while let Some(piece) = pieces.next().await {
        emitter.artifact("answer", vec![Part::text(piece)], Some(is_appended), Some(false)).await?;
        is_appended = true;
    }
    let last = vec![Part::text(locate(number))];
    emitter.artifact("answer", last, Some(is_appended), Some(true)).await?;
    emitter.status(TaskState::Completed).await
});

/// `store` is a database's URL, or how many tasks to keep in memory.
pub async fn start(address: &str, store: &str) -> Result<SocketAddr, Box<dyn Error>> {
    let keys = ApiKeyAuthInterceptor::with_labelled_keys([("key-one", "one")]).with_header("x-key");
    let builder = RequestHandlerBuilder::new(Executor).without_agent_card().with_interceptor(keys);
    let builder = if let Ok(most) = store.parse() {
        builder.with_task_store_config(TaskStoreConfig::default().with_max_capacity(Some(most)))
    } else if store.starts_with("sqlite:") {
        builder.with_task_store(durable_sqlite(store).await?)
    } else {
        builder.with_task_store(TenantAwarePostgresTaskStore::new(store).await?)
    };
    Ok(serve_with_addr(address, JsonRpcDispatcher::new(Arc::new(builder.build()?))).await?)
}

/// The pool that the peer makes by default, but that this waits for the disk.
async fn durable_sqlite(url: &str) -> sqlx::Result<TenantAwareSqliteTaskStore> {
    let options = url.parse::<SqliteConnectOptions>()?.create_if_missing(true);
    let options = options.pragma("journal_mode", "WAL").pragma("synchronous", "FULL");
    let pool = SqlitePoolOptions::new().max_connections(8).connect_with(options).await?;
    TenantAwareSqliteTaskStore::from_pool(pool).await
}
