//! A store of the user's, whose failures callers must not read.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use a2a::{A2AError, TaskPushNotificationConfig as Config, error_code};
use a2a_server::PushConfigStore;
use async_trait::async_trait;
use futures_util::FutureExt as _;

use crate::wire::visit::internal;

/// A store's error may name its database, so it goes to the log, unless its code is `expected`.
/// A panic is such an error too, or it would strand the task.
pub async fn shielded<T>(
    expected: &[i32],
    operation: impl Future<Output = Result<T, A2AError>>,
) -> Result<T, A2AError> {
    match AssertUnwindSafe(operation).catch_unwind().await {
        Ok(Err(error)) if !expected.contains(&error.code) => {
            tracing::error!(error = ?error.message, "a store failed");
            Err(internal())
        }
        Ok(result) => result,
        Err(_) => {
            tracing::error!("a store panicked");
            Err(internal())
        }
    }
}

/// The user's store of push settings.
#[derive(Clone)]
pub struct Foreign(pub Arc<dyn PushConfigStore>);

#[async_trait]
impl PushConfigStore for Foreign {
    async fn save(&self, config: Config) -> Result<Config, A2AError> {
        shielded(&[error_code::INVALID_PARAMS], self.0.save(config)).await
    }

    async fn get(&self, task_id: &str, config_id: &str) -> Result<Config, A2AError> {
        shielded(&[error_code::TASK_NOT_FOUND], self.0.get(task_id, config_id)).await
    }

    async fn list(&self, task_id: &str) -> Result<Vec<Config>, A2AError> {
        shielded(&[], self.0.list(task_id)).await
    }

    async fn delete(&self, task_id: &str, config_id: &str) -> Result<(), A2AError> {
        shielded(&[error_code::TASK_NOT_FOUND], self.0.delete(task_id, config_id)).await
    }

    async fn delete_all(&self, task_id: &str) -> Result<(), A2AError> {
        shielded(&[], self.0.delete_all(task_id)).await
    }
}
