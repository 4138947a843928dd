//! Why a request got no reply, and what to do about it.

use std::io::ErrorKind;
use std::time::Duration;

use rustls::CertificateError;

const AGENT_HELP: &str = "check the URL, and that the agent is running";
const PROXY_HELP: &str = "check the proxy, or list the host in NO_PROXY";
const ISSUER_HELP: &str = "if a private authority signed its certificate, name that authority's PEM file in SSL_CERT_FILE";

pub enum NoReply {
    /// A redirect leads to this URL, which the caller did not allow.
    Elsewhere(String),
    /// The time limit passed.
    Late(Duration),
    Failed {
        cause: String,
        help: &'static str,
        /// The server ended the connection, as it does to a client without a certificate.
        is_hang_up: bool,
    },
}

impl NoReply {
    pub(super) fn failed(cause: String) -> Self {
        Self::Failed { cause, help: AGENT_HELP, is_hang_up: false }
    }

    pub(super) fn downgraded(target: &str) -> Self {
        let cause = format!("it redirects from HTTPS to plain HTTP, at {target}");
        let help =
            "anyone on the way could replace the card; have the server redirect to `https://`";
        Self::Failed { cause, help, is_hang_up: false }
    }

    pub(super) fn bad_proxy(cause: String) -> Self {
        Self::Failed { cause, help: PROXY_HELP, is_hang_up: false }
    }

    pub(super) fn bad_roots(cause: String) -> Self {
        Self::Failed { cause, help: "correct or unset it", is_hang_up: false }
    }

    /// `proxy` is the variable that named one for the request.
    pub(super) fn of(error: &ureq::Error, proxy: Option<&str>, time_limit: Duration) -> Self {
        let (cause, kind, tls) = match error {
            ureq::Error::Timeout(_) => return Self::Late(time_limit),
            // rustls reports most of its errors through the stream.
            ureq::Error::Io(io) => {
                (io.to_string(), Some(io.kind()), io.get_ref().and_then(|tls| tls.downcast_ref()))
            }
            ureq::Error::Rustls(tls) => (error.to_string(), None, Some(tls)),
            _ => (error.to_string(), None, None),
        };
        let help = match tls {
            Some(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer)) => ISSUER_HELP,
            _ if proxy.is_some() => PROXY_HELP,
            _ => AGENT_HELP,
        };
        let hang_ups = [
            ErrorKind::BrokenPipe,
            ErrorKind::ConnectionAborted,
            ErrorKind::ConnectionReset,
            ErrorKind::UnexpectedEof,
        ];
        let is_hang_up = matches!(tls, Some(rustls::Error::AlertReceived(_)))
            || kind.is_some_and(|kind| hang_ups.contains(&kind));
        let route = proxy.map(|name| format!(", through the proxy in {name}")).unwrap_or_default();
        Self::Failed { cause: cause + &route, help, is_hang_up }
    }

    pub fn cause(&self) -> String {
        match self {
            Self::Elsewhere(target) => format!("it leads to {target}"),
            Self::Late(limit) => format!("no answer in {} seconds", limit.as_secs_f32()),
            Self::Failed { cause, .. } => cause.clone(),
        }
    }

    pub fn help(&self) -> &'static str {
        if let Self::Failed { help, .. } = self { help } else { AGENT_HELP }
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn an_error_is_told_by_its_type_and_not_by_its_text() {
        let tls = |error: rustls::Error| io::Error::new(ErrorKind::InvalidData, error);
        let alert = rustls::Error::AlertReceived(rustls::AlertDescription::CertificateRequired);
        let lookalike = "not valid for UnknownIssuer.my_proxy.SSL_CERT_FILE.alerts.test";
        for (error, proxy, help, hangs_up) in [
            (tls(CertificateError::UnknownIssuer.into()), Some("ALL_PROXY"), ISSUER_HELP, false),
            (tls(alert), None, AGENT_HELP, true),
            (ErrorKind::ConnectionReset.into(), Some("ALL_PROXY"), PROXY_HELP, true),
            (io::Error::other(lookalike), None, AGENT_HELP, false),
        ] {
            let no_reply = NoReply::of(&error.into(), proxy, Duration::ZERO);
            let is_hang_up = matches!(no_reply, NoReply::Failed { is_hang_up: true, .. });
            assert_eq!((no_reply.help(), is_hang_up), (help, hangs_up), "{}", no_reply.cause());
        }
    }
}
