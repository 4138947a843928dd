//! What the `authenticate` hook is given, and what it gives back.

use std::fmt;
use std::sync::Arc;

use http::request::Parts;

/// What a request presents under one security scheme. `Debug` shows only the scheme.
#[derive(Clone)]
pub struct Credential {
    pub(crate) scheme: Arc<str>,
    pub(crate) secret: String,
    pub(crate) request: Arc<Parts>,
}

impl Credential {
    /// The scheme's name on the card.
    #[must_use]
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// The key or token. For Basic it is the decoded `user:password`.
    /// It is empty for `mtls`, and for no other scheme.
    #[must_use]
    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// The request's head, where a TLS layer or a proxy leaves a client's certificate.
    #[must_use]
    pub fn request(&self) -> &Parts {
        &self.request
    }
}

impl fmt::Debug for Credential {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Credential").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}

/// Who a credential proved to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    id: String,
    scopes: Vec<String>,
}

impl Caller {
    /// A caller without scopes. The id is stored with its tasks, so it must be no secret.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), scopes: Vec::new() }
    }

    /// Grants these scopes too. They count for the scheme of this credential only.
    #[must_use]
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.scopes.extend(scopes.into_iter().map(|scope| scope.as_ref().to_owned()));
        self
    }

    /// The id that the hook gave.
    #[must_use]
    pub fn id(&self) -> &str {
        &self.id
    }

    pub(crate) fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|own| own == scope)
    }
}
