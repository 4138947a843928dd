//! Serves a card over HTTP.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use http::header::{self, HeaderMap, HeaderValue};
use http::{Method, Request, Response, StatusCode};
use http_body_util::Full;

use crate::Card;
use crate::digest::hash;
use crate::model::AgentCard;

const DEFAULT_MAX_AGE: Duration = Duration::from_secs(300);
const METHODS: &str = "GET, HEAD, OPTIONS";

/// A tower service that answers with one public card, whatever the request's path.
///
/// The bytes and their `ETag` are prepared once. It answers `GET`, `HEAD` and CORS
/// preflights, honours `If-None-Match`, and lets any origin read without credentials.
#[derive(Clone, Debug)]
pub struct Endpoint {
    body: Bytes,
    length: HeaderValue,
    etag: HeaderValue,
    cache_control: HeaderValue,
}

impl Endpoint {
    /// Serves a `CARD` or an [`AgentCard`]. Skills that the source marks `extended`
    /// are left out, even from [`Card::extended_model`]. A model that was deserialised is served
    /// whole, as JSON has no such mark: never give it one from [`Card::extended_json`].
    pub fn new(card: impl Into<Self>) -> Self {
        card.into()
    }

    /// How long caches may keep the card without asking again. The default is five minutes.
    #[must_use]
    pub fn max_age(self, max_age: Duration) -> Self {
        Self { cache_control: cache_control(max_age), ..self }
    }

    #[doc(hidden)]
    pub fn __from_json(body: Bytes) -> Self {
        Self {
            length: body.len().into(),
            etag: ascii_value(format!("\"{:016x}\"", hash(&body))),
            cache_control: cache_control(DEFAULT_MAX_AGE),
            body,
        }
    }

    #[doc(hidden)]
    pub fn __respond(&self, method: &Method, request: &HeaderMap) -> Response<Full<Bytes>> {
        let (mut head, mut body) = Response::new(Full::default()).into_parts();
        let (headers, fixed) = (&mut head.headers, HeaderValue::from_static);
        headers.reserve(6);
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, fixed("*"));
        match *method {
            Method::GET | Method::HEAD => {
                headers.insert(header::ETAG, self.etag.clone());
                headers.insert(header::CACHE_CONTROL, self.cache_control.clone());
                headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, fixed("ETag"));
                // On a 304 too, or axum would add a length of 0, which RFC 9110 forbids there.
                headers.insert(header::CONTENT_LENGTH, self.length.clone());
                let mut conditions = request.get_all(header::IF_NONE_MATCH).into_iter();
                if conditions.any(|tags| lists(tags.as_bytes(), self.etag.as_bytes())) {
                    head.status = StatusCode::NOT_MODIFIED;
                } else {
                    headers.insert(header::CONTENT_TYPE, fixed("application/json"));
                    if method == Method::GET {
                        body = Full::new(self.body.clone());
                    }
                }
            }
            Method::OPTIONS => {
                head.status = StatusCode::NO_CONTENT;
                headers.insert(header::ALLOW, fixed(METHODS));
                headers.insert(header::ACCESS_CONTROL_ALLOW_METHODS, fixed(METHODS));
                // The wildcard does not cover `Authorization`.
                headers.insert(header::ACCESS_CONTROL_ALLOW_HEADERS, fixed("*, Authorization"));
                headers.insert(header::ACCESS_CONTROL_MAX_AGE, fixed("86400"));
            }
            _ => {
                head.status = StatusCode::METHOD_NOT_ALLOWED;
                headers.insert(header::ALLOW, fixed(METHODS));
            }
        }
        Response::from_parts(head, body)
    }
}

impl From<Card> for Endpoint {
    fn from(card: Card) -> Self {
        Self::__from_json(Bytes::from_static(card.json().as_bytes()))
    }
}

impl From<AgentCard> for Endpoint {
    fn from(card: AgentCard) -> Self {
        Self::__from_json(card.__into_public_json().into())
    }
}

impl<Body> tower_service::Service<Request<Body>> for Endpoint {
    type Response = Response<Full<Bytes>>;
    type Error = Infallible;
    type Future = Ready<Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        ready(Ok(self.__respond(request.method(), request.headers())))
    }
}

/// Whether an `If-None-Match` value covers `etag`, by RFC 9110's weak comparison.
fn lists(tags: &[u8], etag: &[u8]) -> bool {
    // Another tag may hold commas, but no piece of it can be a whole quoted tag.
    let mut listed = tags.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    tags.trim_ascii() == b"*" || listed.any(|tag| tag.strip_prefix(b"W/").unwrap_or(tag) == etag)
}

fn cache_control(max_age: Duration) -> HeaderValue {
    ascii_value(format!("public, max-age={}", max_age.as_secs()))
}

fn ascii_value(text: String) -> HeaderValue {
    text.try_into().expect("digits and ASCII punctuation make a valid header")
}
