//! An agent whose card has been read, and the one way to send it a request.

use std::sync::Arc;
use std::time::Duration;

use crate::card::{Card, listed};
use crate::credentials::{Credentials, NO_MTLS};
use crate::error::{Error, ErrorKind, Result};
use crate::http::{Address, Transport};
use crate::wire::{Interface, Operation, Results};

/// For a request that does not wait on a task's work.
pub const PATIENCE: Duration = Duration::from_secs(30);

const MOST_ERROR_CHARS: usize = 20_000;

#[derive(Clone)]
pub struct Agent {
    transport: Transport,
    pub card: Arc<Card>,
    pub interface: Arc<Interface>,
    /// `None` for a service, which stands for every origin.
    connected: Option<Address>,
    pub credentials: Credentials,
}

impl Agent {
    pub async fn discover(transport: Transport, connected: Option<Address>) -> Result<Self> {
        let base = connected.clone().map_or_else(|| Address::parse("http://localhost", ""), Ok)?;
        let card = promptly(Card::fetch(&transport, &base)).await.map_err(printable)?;
        let interface = Arc::new(card.interface().map_err(printable)?);
        let credentials = Credentials::default();
        Ok(Self { transport, card: Arc::new(card), interface, connected, credentials })
    }

    pub async fn perform(&self, operation: Operation<'_>) -> Result<Results> {
        let (address, mut request) = self.interface.request(operation)?;
        if let Some(connected) = &self.connected {
            self.credentials.check_route(connected, &address)?;
        }
        let address = self.credentials.attach(&self.card, &address, request.headers_mut())?;
        let response = self.transport.send(&address, request).await?;
        Results::open(&address, response, self.interface.binding).await
    }

    pub async fn get(&self, task_id: &str) -> Result<a2a::Task> {
        promptly(async { self.perform(Operation::Get(task_id)).await?.task().await }).await
    }

    pub async fn cancel(&self, task_id: &str) -> Result<()> {
        promptly(async { self.perform(Operation::Cancel(task_id)).await?.only().await }).await?;
        Ok(())
    }

    /// Fails for an unknown skill, which many agents would hand to some other one.
    pub async fn input_modes(&self, skill: Option<&str>) -> Result<Vec<String>> {
        let Some(id) = skill.filter(|id| !self.card.skill_ids().contains(id)) else {
            return Ok(self.card.input_modes(skill));
        };
        let unknown = |card: &Card| {
            let known = listed(&card.skill_ids());
            ErrorKind::Invalid.error(format!("the agent has no skill `{id}`; it has {known}"))
        };
        if !self.card.can("extendedAgentCard") {
            return Err(unknown(&self.card));
        }
        let fetching = async { self.perform(Operation::ExtendedCard).await?.only().await };
        match promptly(fetching).await.map(Card) {
            Ok(card) if card.skill_ids().contains(&id) => Ok(card.input_modes(skill)),
            Ok(card) => Err(unknown(&card)),
            Err(error)
                if self.credentials.0.is_empty() && error.kind() != ErrorKind::Unavailable =>
            {
                Err(unknown(&self.card).and("a credential may unlock more"))
            }
            Err(error) => Err(error.and(format!("`{id}` was sought on the extended card"))),
        }
    }

    /// Every error passes here on its way to the user.
    pub fn explain(&self, mut error: Error) -> Error {
        use ErrorKind::{Forbidden, Unauthenticated, Unavailable};
        error.message = self.credentials.mask(error.message);
        printable(match error.kind() {
            Unauthenticated | Forbidden | Unavailable if self.card.requires_mtls() => {
                error.and(format!("the card requires {NO_MTLS}"))
            }
            Unauthenticated if self.credentials.0.is_empty() => {
                let schemes = listed(&self.card.scheme_names());
                error.and(format!(
                    "call `Client::credential` with one of the card's schemes: {schemes}"
                ))
            }
            _ => error,
        })
    }
}

async fn promptly<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(PATIENCE, work).await.unwrap_or_else(|_| {
        Err(ErrorKind::Unavailable.error(format!("the agent gave no response in {PATIENCE:?}")))
    })
}

/// Errors get printed, and an agent's words must not drive a terminal or flood a log.
fn printable(mut error: Error) -> Error {
    let is_printable = |letter: &char| !letter.is_control() || matches!(letter, '\n' | '\t');
    error.message = error.message.chars().filter(is_printable).take(MOST_ERROR_CHARS).collect();
    error
}
