//! Push settings. They hold webhooks' tokens, so they are kept apart from their task.

use std::sync::Arc;

use a2a::{TaskPushNotificationConfig as Config, error_code};
use a2a_server::PushConfigStore;

use super::contract::shielded;
use crate::refusal::Refusal;

#[derive(Clone)]
pub struct Webhooks(pub Arc<dyn PushConfigStore>);

impl Webhooks {
    pub async fn save(&self, config: Config) -> Result<Config, Refusal> {
        Ok(shielded(&[error_code::INVALID_PARAMS], self.0.save(config)).await?)
    }

    pub async fn get(&self, task_id: &str, id: &str) -> Result<Config, Refusal> {
        Ok(shielded(&[error_code::TASK_NOT_FOUND], self.0.get(task_id, id)).await?)
    }

    pub async fn list(&self, task_id: &str) -> Result<Vec<Config>, Refusal> {
        Ok(shielded(&[], self.0.list(task_id)).await?)
    }

    pub async fn delete(&self, task_id: &str, id: &str) -> Result<(), Refusal> {
        Ok(shielded(&[error_code::TASK_NOT_FOUND], self.0.delete(task_id, id)).await?)
    }

    /// A failure is in the log, and is no caller's fault.
    pub async fn forget(&self, task_id: &str) {
        let _ = shielded(&[], self.0.delete_all(task_id)).await;
    }
}
