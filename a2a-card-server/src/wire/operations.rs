//! Each A2A operation: the card's claims, then the task's owner, and only then the SDK.

use std::sync::Arc;

use a2a::{
    A2AError, AgentCard, CancelTaskRequest, DeleteTaskPushNotificationConfigRequest,
    GetExtendedAgentCardRequest, GetTaskPushNotificationConfigRequest, GetTaskRequest,
    ListTaskPushNotificationConfigsRequest, ListTaskPushNotificationConfigsResponse,
    ListTasksRequest, ListTasksResponse, SendMessageRequest, SendMessageResponse, StreamResponse,
    SubscribeToTaskRequest, Task, TaskPushNotificationConfig,
};
use a2a_card_core::model::AgentCapabilities;
use a2a_server::{RequestHandler, ServiceParams};
use async_trait::async_trait;
use futures_util::StreamExt as _;

use super::engine::Engine;
use super::events::Stream;
use super::send::Sending;
use super::store::outward;
use super::visit::{Instead, Visit, internal};
use super::watch::watch;
use crate::security::Guard;
use crate::skills::Skills;

pub struct Operations {
    pub capabilities: AgentCapabilities,
    pub guard: Arc<Guard>,
    pub skills: Skills,
    pub engine: Arc<Engine>,
}

type Answer<T> = Result<T, A2AError>;

impl Operations {
    /// The admitted request, if it has every extension that the card requires.
    fn visit(&self, params: &ServiceParams) -> Answer<Arc<Visit>> {
        let asked = || params.get("a2a-extensions").into_iter().flatten();
        let is_asked =
            |uri: &str| asked().flat_map(|list| list.split(',')).any(|it| it.trim() == uri);
        match self.capabilities.extensions.iter().find(|it| it.required && !is_asked(&it.uri)) {
            Some(missing) => Err(A2AError::extension_support_required(&missing.uri)),
            None => Visit::current(),
        }
    }

    fn sending<'a>(
        &'a self,
        visit: &'a Visit,
        request: &SendMessageRequest,
    ) -> Answer<Sending<'a>> {
        let configuration = request.configuration.as_ref();
        if configuration.is_some_and(|it| it.task_push_notification_config.is_some()) {
            self.require_push()?;
        }
        Ok(Sending { engine: &self.engine, skills: &self.skills, visit })
    }

    async fn reach(&self, visit: &Visit, task_id: &str) -> Answer<Arc<Task>> {
        Ok(self.engine.shared.tasks.reach(&visit.identity, task_id).await?.0)
    }

    async fn reach_for_push(&self, params: &ServiceParams, task_id: &str) -> Answer<()> {
        let visit = self.visit(params)?;
        self.require_push()?;
        self.reach(&visit, task_id).await.map(drop)
    }

    fn require_push(&self) -> Answer<()> {
        require(self.capabilities.push_notifications, A2AError::push_notification_not_supported)
    }

    fn require_streaming(&self) -> Answer<()> {
        require(self.capabilities.streaming, || undeclared("streaming"))
    }
}

fn require(capability: Option<bool>, error: impl FnOnce() -> A2AError) -> Answer<()> {
    if capability == Some(true) { Ok(()) } else { Err(error()) }
}

fn undeclared(capability: &str) -> A2AError {
    A2AError::unsupported_operation(format!("the card does not declare {capability}"))
}

#[async_trait]
impl RequestHandler for Operations {
    async fn send_message(
        &self,
        params: &ServiceParams,
        request: SendMessageRequest,
    ) -> Answer<SendMessageResponse> {
        let visit = self.visit(params)?;
        self.sending(&visit, &request)?.send(request).await.map(SendMessageResponse::Task)
    }

    async fn send_streaming_message(
        &self,
        params: &ServiceParams,
        request: SendMessageRequest,
    ) -> Answer<Stream> {
        let visit = self.visit(params)?;
        self.require_streaming()?;
        self.sending(&visit, &request)?.stream(request).await
    }

    async fn get_task(&self, params: &ServiceParams, request: GetTaskRequest) -> Answer<Task> {
        let task = self.reach(&*self.visit(params)?, &request.id).await?;
        Ok(outward(Arc::unwrap_or_clone(task), request.history_length))
    }

    async fn list_tasks(
        &self,
        params: &ServiceParams,
        request: ListTasksRequest,
    ) -> Answer<ListTasksResponse> {
        self.engine.shared.tasks.list(&self.visit(params)?.identity, &request).await
    }

    async fn cancel_task(
        &self,
        params: &ServiceParams,
        request: CancelTaskRequest,
    ) -> Answer<Task> {
        self.reach(&*self.visit(params)?, &request.id).await?;
        let engine = self.engine.clone();
        // A caller who leaves halfway must not leave the handler running.
        let cancel = async move { engine.sdk.cancel_task(&ServiceParams::new(), request).await };
        Ok(outward(tokio::spawn(cancel).await.map_err(|_| internal())??, None))
    }

    async fn subscribe_to_task(
        &self,
        params: &ServiceParams,
        request: SubscribeToTaskRequest,
    ) -> Answer<Stream> {
        let visit = self.visit(params)?;
        self.require_streaming()?;
        let stored = self.reach(&visit, &request.id).await?;
        if stored.status.state.is_terminal() {
            return Err(A2AError::unsupported_operation("the task has ended; get it instead"));
        }
        let shared = self.engine.shared.clone();
        let reader = shared.readers.join(&request.id);
        let mut updates = self.engine.sdk.subscribe_to_task(params, request).await?;
        match updates.next().await {
            Some(Ok(StreamResponse::Task(mut task))) => {
                // The SDK is shown no history while it is about to add the task's first message.
                task.history = task.history.or_else(|| stored.history.clone());
                Ok(watch(shared, outward(task, None), updates, reader))
            }
            _ => Err(internal()),
        }
    }

    async fn create_push_config(
        &self,
        params: &ServiceParams,
        request: TaskPushNotificationConfig,
    ) -> Answer<TaskPushNotificationConfig> {
        self.reach_for_push(params, &request.task_id).await?;
        self.engine.sdk.create_push_config(params, request).await
    }

    async fn get_push_config(
        &self,
        params: &ServiceParams,
        request: GetTaskPushNotificationConfigRequest,
    ) -> Answer<TaskPushNotificationConfig> {
        self.reach_for_push(params, &request.task_id).await?;
        self.engine.sdk.get_push_config(params, request).await
    }

    async fn list_push_configs(
        &self,
        params: &ServiceParams,
        request: ListTaskPushNotificationConfigsRequest,
    ) -> Answer<ListTaskPushNotificationConfigsResponse> {
        self.reach_for_push(params, &request.task_id).await?;
        self.engine.sdk.list_push_configs(params, request).await
    }

    async fn delete_push_config(
        &self,
        params: &ServiceParams,
        request: DeleteTaskPushNotificationConfigRequest,
    ) -> Answer<()> {
        self.reach_for_push(params, &request.task_id).await?;
        self.engine.sdk.delete_push_config(params, request).await
    }

    async fn get_extended_agent_card(
        &self,
        params: &ServiceParams,
        _: GetExtendedAgentCardRequest,
    ) -> Answer<AgentCard> {
        let visit = self.visit(params)?;
        require(self.capabilities.extended_agent_card, || undeclared("an extended card"))?;
        let allowed = self.guard.require_anyone(&visit.identity);
        Err(visit.answer(allowed.map_or_else(Instead::Rejection, |()| Instead::ExtendedCard)))
    }
}
