//! Sends a request to a tower service, and bounds what comes back.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt as _, StreamExt as _};
use http::{Request, Response};
use http_body_util::{BodyExt as _, LengthLimitError, Limited};
use tokio::time::{Instant, sleep};
use tower_service::Service;

use super::address::Address;
use crate::error::{Error, ErrorKind, Result, causes};

const MOST_MEBIBYTES: usize = 32;
const PAUSE: Duration = Duration::from_millis(500);

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;
pub type Body = BoxStream<'static, Result<Bytes>>;
type Sending = BoxFuture<'static, std::result::Result<Response<Body>, BoxError>>;

#[derive(Clone)]
pub struct Transport {
    service: Arc<dyn Fn(Request<String>) -> Sending + Send + Sync>,
    /// How long to keep trying for a connection.
    pub patience: Duration,
}

impl Transport {
    pub fn new<S, B>(service: S) -> Self
    where
        S: Service<Request<String>, Response = Response<B>, Error: Into<BoxError>, Future: Send>,
        S: Clone + Send + Sync + 'static,
        B: http_body::Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
    {
        let service = Arc::new(move |request| {
            let mut service = service.clone();
            let sending = async move {
                poll_fn(|context| service.poll_ready(context).map_err(Into::into)).await?;
                Ok(service.call(request).await.map_err(Into::into)?.map(bounded))
            };
            sending.boxed()
        });
        Self { service, patience: Duration::ZERO }
    }

    /// A redirect is not followed.
    pub async fn send(&self, to: &Address, mut request: Request<String>) -> Result<Response<Body>> {
        *request.uri_mut() = to.uri().clone();
        let last_try = Instant::now() + self.patience;
        let error = loop {
            match (self.service)(request.clone()).await {
                Ok(response) => return Ok(response),
                Err(error) if is_unsent(&error) && Instant::now() < last_try => sleep(PAUSE).await,
                Err(error) => break error,
            }
        };
        Err(ErrorKind::Unavailable.error(format!("no response from {to}: {}", causes(&*error))))
    }
}

fn is_unsent(error: &BoxError) -> bool {
    error.downcast_ref().is_some_and(hyper_util::client::legacy::Error::is_connect)
}

fn bounded<B>(body: B) -> Body
where
    B: http_body::Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
{
    let chunks = Limited::new(body, MOST_MEBIBYTES << 20).into_data_stream();
    chunks.map(|chunk| chunk.map_err(unread)).boxed()
}

fn unread(error: BoxError) -> Error {
    if error.is::<LengthLimitError>() {
        ErrorKind::BadResponse.error(format!("the response is over {MOST_MEBIBYTES} MiB"))
    } else {
        ErrorKind::Unavailable.error(format!("the response broke off: {}", causes(&*error)))
    }
}
