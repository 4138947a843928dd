//! Reads the URL. No error quotes it, as any part of a mistyped one may be its password.

use std::sync::Arc;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::session::Settings;
use super::tls;
use crate::store::sql::error::DatabaseError;

/// A firewall may silently drop a connection that has been quiet for some minutes.
const LONGEST_IDLE: Duration = Duration::from_secs(60);

pub struct Address {
    pub config: Config,
    pub tls: MakeRustlsConnect,
    pub settings: Arc<Settings>,
    /// Other programs may get the same session between two transactions.
    pub is_pooled: bool,
}

impl Address {
    pub fn read(url: &str) -> Result<Self, DatabaseError> {
        let host = url.find('@').unwrap_or(0);
        let (base, query) = url.split_at(url[host..].find('?').map_or(url.len(), |at| host + at));
        // The driver knows neither `sslrootcert` nor the modes that check a certificate.
        let (mut mode, mut roots, mut options, mut others) = (None, None, "", Vec::new());
        for option in query.trim_start_matches('?').split('&') {
            match option.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", path)) => {
                    roots = Some(percent_decode_str(path).decode_utf8_lossy());
                }
                Some(("options", value)) => options = value,
                _ => others.push(option),
            }
        }
        let config = format!("{base}?{}", others.join("&")).parse::<Config>().ok();
        let is_whole =
            url.matches('@').count() < 2 && !url[..host].contains('?') && base.contains("://");
        let mut config = config.filter(|_| is_whole).ok_or_else(|| {
            DatabaseError::new(
                "the PostgreSQL URL is malformed, or has an option that is not supported",
                "write `postgres://user:password@host:5432/name`, with each `@` in a part as `%40`",
            )
        })?;
        let (roots, is_system) = (roots.as_deref(), roots.as_deref() == Some("system"));
        let (mode, roots, checks_name) = match mode {
            Some("disable") => (SslMode::Disable, None, false),
            None | Some("prefer") if roots.is_none() => (SslMode::Prefer, None, false),
            // Anyone can get a certificate from the system's roots, so there the name must count.
            None | Some("prefer" | "require") => (SslMode::Require, roots, is_system),
            Some("verify-ca") if roots.is_some() => (SslMode::Require, roots, is_system),
            Some("verify-ca" | "verify-full") => (SslMode::Require, roots.or(Some("system")), true),
            Some(_) => {
                return Err(DatabaseError::new(
                    "the PostgreSQL URL has an unknown `sslmode`",
                    "use `disable`, `prefer`, `require`, `verify-ca` or `verify-full`",
                ));
            }
        };
        let idle = config.get_keepalives_idle().min(LONGEST_IDLE);
        config.ssl_mode(mode).keepalives_idle(idle);
        if config.get_application_name().is_none() {
            config.application_name("a2a-card");
        }
        let settings = Arc::new(Settings::new(&percent_decode_str(options).decode_utf8_lossy()));
        Ok(Self { config, tls: tls::connector(roots, checks_name)?, settings, is_pooled: false })
    }
}
