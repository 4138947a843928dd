//! Hands an admitted request to the SDK's binding.

use std::sync::Arc;

use a2a_card_core::model::AgentCapabilities;
use a2a_server::jsonrpc::{MAX_REQUEST_BODY_BYTES, jsonrpc_router};
use a2a_server::rest::rest_router;
use bytes::Bytes;
use http::header::CONTENT_LENGTH;
use http::{Request, Response};
use http_body_util::BodyExt as _;
use tower_service::Service as _;

use super::engine::{Engine, Settings};
use super::numbers::without_zero_fractions;
use super::operations::Operations;
use super::visit::{Instead, Visit};
use crate::http::response::{Body, whole};
use crate::security::{Guard, Identity};
use crate::skills::Skills;

pub struct Transport {
    json_rpc: axum::Router,
    rest: axum::Router,
}

impl Transport {
    pub const MAX_BODY_BYTES: usize = MAX_REQUEST_BODY_BYTES;

    pub fn new(
        capabilities: AgentCapabilities,
        guard: Arc<Guard>,
        skills: Skills,
        settings: Settings,
    ) -> Self {
        let engine = Arc::new(Engine::new(settings));
        let operations = Arc::new(Operations { capabilities, guard, skills, engine });
        Self { json_rpc: jsonrpc_router(operations.clone()), rest: rest_router(operations) }
    }

    /// The request's path is relative to the interface.
    pub async fn serve(
        &self,
        is_json_rpc: bool,
        identity: Identity,
        request: Request<Bytes>,
    ) -> Result<Response<Body>, Instead> {
        let mut router = if is_json_rpc { &self.json_rpc } else { &self.rest }.clone();
        let Ok(response) =
            Visit::around(identity, router.call(request.map(axum::body::Body::from))).await?;
        let (mut head, body) = response.into_parts();
        let body = if head.headers.remove(CONTENT_LENGTH).is_some() {
            let json = body.collect().await.map(|body| body.to_bytes()).unwrap_or_default();
            whole(without_zero_fractions(json).into())
        } else {
            // Each event of a stream is one frame.
            let events = body.map_frame(|frame| frame.map_data(without_zero_fractions));
            events.map_err(Into::into).boxed_unsync()
        };
        Ok(Response::from_parts(head, body))
    }
}
