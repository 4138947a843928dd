//! Requests with a time limit, which follow only the redirects that the caller allows.

use std::sync::Arc;
use std::time::{Duration, Instant};

use a2a_card_core::WELL_KNOWN_PATH;
use a2a_card_core::url::Url;
use fluent_uri::{Uri, UriRef};
use ureq::http::{HeaderMap, Method, Request, StatusCode, header};
use ureq::tls::TlsConfig;

use super::bytes::read_limited;
use super::failure::{Failure, Outcome};

const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 5;

/// Says whether a URL may be requested.
pub type MayVisit<'a> = dyn Fn(&Url) -> bool + 'a;

pub struct Call<'a> {
    pub url: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    /// JSON to `POST`; without it, the call is a `GET`.
    pub body: Option<&'a str>,
}

pub struct Reply {
    /// The URL that answered, after redirects.
    pub url: String,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// At most one byte over the input limit.
    pub body: Vec<u8>,
}

pub enum NoReply {
    /// A redirect leads to this URL, which the caller did not allow.
    Elsewhere(String),
    Failed(String),
}

impl<'a> Call<'a> {
    pub fn get(url: &'a str) -> Self {
        Self { url, headers: &[], body: None }
    }

    pub fn send(&self, may_visit: &MayVisit) -> Result<Reply, NoReply> {
        self.send_within(TIME_LIMIT, may_visit)
    }

    fn send_within(&self, limit: Duration, may_visit: &MayVisit) -> Result<Reply, NoReply> {
        let deadline = Instant::now() + limit;
        let mut url = self.url.to_owned();
        for _ in 0..=MAX_REDIRECTS {
            let parsed = Url::parse(&url)
                .map_err(|problem| NoReply::Failed(format!("the URL {problem}")))?;
            if !parsed.is_http() || !may_visit(&parsed) {
                return Err(NoReply::Elsewhere(url));
            }
            let reply = self.exchange(&url, parsed.is_loopback(), deadline).map_err(|error| {
                NoReply::Failed(match error {
                    ureq::Error::Timeout(_) => {
                        format!("no answer in {} seconds", limit.as_secs_f32())
                    }
                    ureq::Error::Io(error) => error.to_string(),
                    error => error.to_string(),
                })
            })?;
            match reply.header(header::LOCATION).filter(|_| reply.status.is_redirection()) {
                Some(location) => {
                    url = resolve(&url, location)
                        .ok_or_else(|| NoReply::Failed("it redirects to a malformed URL".into()))?;
                }
                None => return Ok(reply),
            }
        }
        Err(NoReply::Failed(format!("it redirects over {MAX_REDIRECTS} times")))
    }

    fn exchange(
        &self,
        url: &str,
        is_loopback: bool,
        deadline: Instant,
    ) -> Result<Reply, ureq::Error> {
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but no secret is sent"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let mut config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
            .user_agent(concat!("a2a-card/", env!("CARGO_PKG_VERSION")))
            .accept("application/json, application/a2a+json")
            .http_status_as_error(false)
            .max_redirects(0);
        if is_loopback {
            config = config.proxy(None);
        }
        let agent = config.build().new_agent();

        let mut request = Request::builder().uri(url);
        for (name, value) in self.headers {
            request = request.header(*name, *value);
        }
        let response = match self.body {
            Some(json) => {
                let request =
                    request.method(Method::POST).header(header::CONTENT_TYPE, "application/json");
                agent.run(request.body(json)?)?
            }
            None => agent.run(request.body(())?)?,
        };
        let (head, body) = response.into_parts();
        let body = read_limited(body.into_reader())?;
        Ok(Reply { url: url.to_owned(), status: head.status, headers: head.headers, body })
    }
}

impl Reply {
    pub fn header(&self, name: header::HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// The URL of the card that `typed` stands for: itself if it names a JSON file,
/// and otherwise the well-known path below it.
pub fn card_url(typed: &str) -> Outcome<String> {
    let url = parse_typed(typed)?;
    if url.path.ends_with(".json") {
        return Ok(typed.to_owned());
    }
    let query = &url.rest[url.path.len()..];
    Ok(format!("{}{}{WELL_KNOWN_PATH}{query}", url.origin, url.path.trim_end_matches('/')))
}

pub fn parse_typed(typed: &str) -> Outcome<Url<'_>> {
    let url =
        Url::parse(typed).and_then(|url| if url.is_http() { Ok(url) } else { Err("is not HTTP") });
    url.map_err(|problem| {
        Failure::unable(
            format!("{typed} {problem}"),
            "give a URL such as https://agents.example.com",
        )
    })
}

/// Fetches a document that must be there.
pub fn fetch(url: &str, may_visit: &MayVisit) -> Outcome<Reply> {
    let reply = Call::get(url).send(may_visit).map_err(|no_reply| match no_reply {
        NoReply::Elsewhere(target) => Failure::unable(
            format!("{url} redirects to {target}, which was not followed"),
            "give that URL instead, or allow its origin with `--allow-origin`",
        ),
        NoReply::Failed(cause) => Failure::unable(
            format!("cannot fetch {url}: {cause}"),
            "check the URL, and that the agent is running",
        ),
    })?;
    let help = match reply.status.as_u16() {
        200..300 => return Ok(reply),
        404 if url.contains(WELL_KNOWN_PATH) => {
            let old = url.replace(WELL_KNOWN_PATH, "/.well-known/agent.json");
            format!("agents older than A2A 0.3 serve their card as agent.json: try {old}")
        }
        401 | 403 => {
            "a public card needs no credentials; to check a private one, pipe it to `-`".into()
        }
        _ => "check the URL and the server's log".into(),
    };
    Err(Failure::unable(format!("{} answered {}", reply.url, reply.status), help))
}

fn resolve(base: &str, location: &str) -> Option<String> {
    let base = Uri::parse(base).ok()?;
    let target = UriRef::parse(location).ok()?.resolve_against(&base.strip_fragment()).ok()?;
    Some(target.into_string())
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_silent_server_is_given_up_on() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let sent = Call::get(&url).send_within(Duration::from_millis(20), &|_| true);
        let Err(NoReply::Failed(cause)) = sent else { panic!("the call did not fail") };
        assert_eq!(cause, "no answer in 0.02 seconds");
    }
}
