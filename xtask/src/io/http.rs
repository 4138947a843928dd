//! Requests with a time limit, which follow only the redirects that the caller allows.

use std::time::{Duration, Instant};

use a2a_card_core::url::Url;
use fluent_uri::{Uri, UriRef};
use ureq::ProxyProtocol;
use ureq::http::response::Parts;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, StatusCode, header};

use super::failure::{Failure, Outcome};
use super::headers::Headers;
use super::no_reply::NoReply;
use super::{body, proxy, tls};

pub const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_REDIRECTS: usize = 5;

/// What a request carries unless the user or the call says otherwise.
const DEFAULT_HEADERS: [(&str, &str); 3] = [
    ("a2a-version", "1.0"),
    ("accept", "application/json, application/a2a+json"),
    ("accept-encoding", "gzip"),
];

#[derive(Clone, Copy)]
pub struct Client<'a> {
    /// The user's own, unless the client is anonymous.
    pub headers: Option<&'a Headers>,
    /// Says whether a URL may be requested.
    pub may_visit: &'a dyn Fn(&Url) -> bool,
}

pub struct Call<'a> {
    pub url: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    /// JSON to `POST`; without it, the call is a `GET`.
    pub body: Option<&'a str>,
    pub time_limit: Duration,
}

pub struct Reply {
    /// The URL that answered, after redirects.
    pub url: String,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// At most one byte over the input limit.
    pub body: Vec<u8>,
    /// The request had the user's headers, which the reply may repeat in any encoding. So its free
    /// text is not shown.
    pub may_echo: bool,
}

impl<'a> Call<'a> {
    pub fn get(url: &'a str) -> Self {
        Self { url, headers: &[], body: None, time_limit: TIME_LIMIT }
    }
}

impl Client<'_> {
    pub fn anonymous(self) -> Self {
        Self { headers: None, ..self }
    }

    /// Whether a request to `url` carries headers of the user's.
    pub fn has_headers_for(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| !self.headers_for(&url).is_empty())
    }

    fn headers_for(&self, url: &Url) -> &[(String, String)] {
        self.headers.map_or(&[], |headers| headers.for_url(url))
    }

    /// A `POST` follows no redirect: its reply is the redirect.
    pub fn send(mut self, call: &Call) -> Result<Reply, NoReply> {
        let started = Instant::now();
        let may_echo = self.has_headers_for(call.url);
        let mut url = call.url.to_owned();
        for _ in 0..=MAX_REDIRECTS {
            let parsed = Url::parse(&url)
                .map_err(|problem| NoReply::failed(format!("the URL {problem}")))?;
            if !parsed.is_http() || !(self.may_visit)(&parsed) {
                return Err(NoReply::Elsewhere(shown_target(&url, may_echo).into()));
            }
            // Another origin may not pick a URL back home for the headers to go to.
            if self.headers_for(&parsed).is_empty() {
                self = self.anonymous();
            }
            let time_left = call.time_limit.saturating_sub(started.elapsed());
            let (head, body) = self.exchange(call, &url, &parsed, time_left)?;
            let reply = Reply { url, status: head.status, headers: head.headers, body, may_echo };
            let is_followed = reply.status.is_redirection() && call.body.is_none();
            if !is_followed || reply.header(header::LOCATION).is_none() {
                return Ok(reply);
            }
            url = reply
                .location()
                .ok_or_else(|| NoReply::failed("it redirects to a malformed URL".into()))?;
            if has_scheme(&reply.url, "https") && has_scheme(&url, "http") {
                return Err(NoReply::downgraded(shown_target(&url, may_echo)));
            }
        }
        Err(NoReply::failed(format!("it redirects over {MAX_REDIRECTS} times")))
    }

    fn exchange(
        &self,
        call: &Call,
        url: &str,
        parsed: &Url,
        time_left: Duration,
    ) -> Result<(Parts, Vec<u8>), NoReply> {
        let (variable, proxy) = proxy::for_url(parsed).map_err(NoReply::bad_proxy)?.unzip();
        let mut config = ureq::Agent::config_builder()
            .timeout_global(Some(time_left))
            .user_agent(concat!("a2a-card/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0);
        if parsed.is_https()
            || proxy.as_ref().is_some_and(|proxy| proxy.protocol() == ProxyProtocol::Https)
        {
            config = config.tls_config(tls::config().map_err(NoReply::bad_roots)?);
        }
        let agent = config.proxy(proxy).build().new_agent();

        let run = || {
            let mut request = Request::builder().uri(url).body(())?;
            *request.headers_mut() = self.header_map(call, parsed)?;
            let response = match call.body {
                Some(json) => {
                    *request.method_mut() = Method::POST;
                    agent.run(request.map(|()| json))?
                }
                None => agent.run(request)?,
            };
            let (head, packed) = response.into_parts();
            let body = body::read(&head.headers, packed.into_reader())?;
            Ok((head, body))
        };
        run().map_err(|error| NoReply::of(&error, variable.as_deref(), call.time_limit))
    }

    fn header_map(&self, call: &Call, url: &Url) -> Result<HeaderMap, ureq::http::Error> {
        let mut map = HeaderMap::new();
        for (name, value) in self.headers_for(url) {
            let mut value = HeaderValue::try_from(value)?;
            value.set_sensitive(true);
            map.append(HeaderName::try_from(name)?, value);
        }
        let typed_as_json = call.body.map(|_| ("content-type", "application/json"));
        for &(name, value) in call.headers.iter().chain(&typed_as_json) {
            map.insert(HeaderName::try_from(name)?, value.try_into()?);
        }
        for (name, value) in DEFAULT_HEADERS {
            map.entry(name).or_insert(HeaderValue::from_static(value));
        }
        Ok(map)
    }
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Where a redirect leads.
    pub fn location(&self) -> Option<String> {
        let base = Uri::parse(self.url.as_str()).ok()?;
        let target = UriRef::parse(self.header(header::LOCATION)?).ok()?;
        Some(target.resolve_against(&base.strip_fragment()).ok()?.into_string())
    }
}

fn has_scheme(url: &str, scheme: &str) -> bool {
    url.split_once(':').is_some_and(|(own, _)| own.eq_ignore_ascii_case(scheme))
}

/// Where a redirect leads, less the query in which a gateway may repeat the user's headers.
pub fn shown_target(url: &str, may_echo: bool) -> &str {
    if may_echo { url.split(['?', '#']).next().unwrap_or_default() } else { url }
}

/// The origins that a command may call.
pub fn origins<'a>(typed: &'a str, allowed: &'a [String]) -> Outcome<Vec<Url<'a>>> {
    [typed].into_iter().chain(allowed.iter().map(String::as_str)).map(parse_typed).collect()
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

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_silent_server_is_given_up_on() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let call = Call { time_limit: Duration::from_millis(20), ..Call::get(&url) };
        let sent = Client { headers: None, may_visit: &|_| true }.send(&call);
        assert_eq!(sent.err().unwrap().cause(), "no answer in 0.02 seconds");
    }
}
