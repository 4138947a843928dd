//! Whom to trust, and with which cryptography.

use std::env;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls_native_certs::{load_certs_from_paths, load_native_certs};
use ureq::tls::{Certificate, TlsConfig};

/// The error says why `SSL_CERT_FILE` is of no use.
pub fn config() -> Result<TlsConfig, String> {
    static CONFIG: OnceLock<Result<TlsConfig, String>> = OnceLock::new();
    let build = || {
        let roots = roots()?.into_iter().map(|root| Certificate::from_der(&root).to_owned());
        let builder = TlsConfig::builder().root_certs(roots.into());
        Ok(builder.unversioned_rustls_crypto_provider(provider()).build())
    };
    CONFIG.get_or_init(build).clone()
}

fn roots() -> Result<Vec<CertificateDer<'static>>, String> {
    let mut roots = webpki_root_certs::TLS_SERVER_ROOT_CERTS.to_vec();
    // A store may hold files that cannot be read, and the others still count.
    roots.extend(load_native_certs().certs);
    // Either variable makes that call skip the system's own store.
    if ["SSL_CERT_FILE", "SSL_CERT_DIR"].iter().any(|name| env::var_os(name).is_some()) {
        for folder in openssl_probe::candidate_cert_dirs() {
            roots.extend(load_certs_from_paths(None, Some(folder)).certs);
        }
    }
    if let Some(file) = env::var_os("SSL_CERT_FILE").filter(|file| !file.is_empty())
        && load_certs_from_paths(Some(Path::new(&file)), None).certs.is_empty()
    {
        let file = file.display();
        return Err(format!("SSL_CERT_FILE names {file}, where no PEM certificate can be read"));
    }
    roots.sort_by(|left, right| left[..].cmp(right));
    roots.dedup();
    Ok(roots)
}

/// An xtask that needs post-quantum key exchange or FIPS installs its own before it calls us.
fn provider() -> Arc<CryptoProvider> {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, which guards a recording for years; \
                  a credential is revoked sooner, and aws-lc takes minutes to compile"
    )]
    let ring = || Arc::new(rustls::crypto::ring::default_provider());
    CryptoProvider::get_default().cloned().unwrap_or_else(ring)
}
