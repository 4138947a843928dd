//! The one way in for every operation: the request's form, its credentials, then its size.

use std::error::Error;
use std::sync::Arc;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{Method, Request, Response};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};

use super::paths::Place;
use super::response::Body;
use crate::bounds::check_counts;
use crate::rejection::{Kind, Rejection};
use crate::security::{Guard, Identity};
use crate::skills::modes::is_json;
use crate::wire::{Instead, Transport};

/// No other header reaches the SDK, so none of its logs or errors can hold a credential.
const PASSED_ON: [&str; 3] = ["content-type", "a2a-version", "a2a-extensions"];

pub struct Gate {
    pub guard: Arc<Guard>,
    pub transport: Transport,
    pub max_body_bytes: usize,
}

/// A request that the card lets in.
pub struct Admitted {
    identity: Identity,
    pub request: Request<Bytes>,
    is_json_rpc: bool,
}

impl Gate {
    pub async fn admit<B>(
        &self,
        place: Place<'_>,
        head: &Arc<Parts>,
        body: B,
    ) -> Result<Admitted, Rejection>
    where
        B: http_body::Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let (is_json_rpc, path) = match place {
            Place::Rest(path) => (false, path),
            _ => (true, "/"),
        };
        check_form(head, is_json_rpc)?;
        let identity = self.guard.admit(head).await?;
        let body = self.read(body).await?;
        check_counts(&body).map_err(|problem| Rejection::new(Kind::TooLarge, problem))?;
        let mut request = Request::new(body);
        *request.method_mut() = head.method.clone();
        let target =
            format!("/{}?{}", path.trim_start_matches('/'), head.uri.query().unwrap_or(""));
        *request.uri_mut() = target.try_into().map_err(|_| Rejection::internal())?;
        for name in PASSED_ON {
            for value in head.headers.get_all(name) {
                request.headers_mut().append(name, value.clone());
            }
        }
        Ok(Admitted { identity, request, is_json_rpc })
    }

    pub async fn serve(&self, admitted: Admitted) -> Result<Response<Body>, Instead> {
        self.transport.serve(admitted.is_json_rpc, admitted.identity, admitted.request).await
    }

    async fn read<B>(&self, body: B) -> Result<Bytes, Rejection>
    where
        B: http_body::Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let most = self.max_body_bytes;
        let too_large = || Rejection::new(Kind::TooLarge, format!("the body is over {most} bytes"));
        if body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        match Limited::new(body, most).collect().await {
            Ok(body) => Ok(body.to_bytes()),
            Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
            Err(_) => Err(Rejection::new(Kind::BrokenBody, "the body could not be read")),
        }
    }
}

/// A web page can post a form or plain text with its visitor's cookies, but not JSON.
fn check_form(head: &Parts, is_json_rpc: bool) -> Result<(), Rejection> {
    let is_typed_well = match head.headers.get(CONTENT_TYPE) {
        Some(media_type) => media_type.to_str().is_ok_and(is_json),
        // Cancelling needs no body over HTTP+JSON, and the SDK refuses an untyped message.
        None => !is_json_rpc,
    };
    match head.method {
        Method::POST if !is_typed_well => {
            Err(Rejection::new(Kind::NotJson, "send `Content-Type: application/json`"))
        }
        Method::POST => Ok(()),
        _ if is_json_rpc => Err(Rejection::new(Kind::NotPost, "JSON-RPC takes POST alone")),
        _ => Ok(()),
    }
}
