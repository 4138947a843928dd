//! Carries a request's identity through the SDK's bindings, which have no place for one.

use std::sync::{Arc, OnceLock};

use a2a::A2AError;

use crate::rejection::Rejection;
use crate::security::Identity;

tokio::task_local! {
    static VISIT: Arc<Visit>;
}

pub struct Visit {
    pub identity: Identity,
    instead: OnceLock<Instead>,
}

/// An answer that the SDK's bindings cannot give.
#[derive(Clone)]
pub enum Instead {
    Rejection(Rejection),
    /// The SDK would drop its empty values, and so void its signature.
    ExtendedCard,
}

impl Visit {
    /// Polls a binding's future, and gives its response unless another is to go out instead.
    pub async fn around<T>(
        identity: Identity,
        binding: impl Future<Output = T>,
    ) -> Result<T, Instead> {
        let visit = Arc::new(Self { identity, instead: OnceLock::new() });
        let response = VISIT.scope(visit.clone(), binding).await;
        visit.instead.get().cloned().map_or(Ok(response), Err)
    }

    /// Fails outside [`Self::around`], so no operation runs unchecked.
    pub fn current() -> Result<Arc<Self>, A2AError> {
        VISIT.try_with(Arc::clone).map_err(|_| internal())
    }

    /// The error only ends the binding's work.
    pub fn answer(&self, instead: Instead) -> A2AError {
        self.instead.get_or_init(|| instead);
        internal()
    }
}

pub fn internal() -> A2AError {
    A2AError::internal(Rejection::internal().message)
}
