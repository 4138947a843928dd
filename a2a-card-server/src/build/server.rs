//! Gathers a server's parts, and refuses one that could not keep its card.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use a2a_card_core::json;
use a2a_card_core::model::AgentCard;
use a2a_card_core::rules::v1_0::SKILLS;
use a2a_card_core::sign::SigningKey;
use a2a_card_core::{Card, Endpoint};

use super::cards::{Cards, Deployment};
use crate::error::BuildError;
use crate::http::gate::Gate;
use crate::http::service::{Service, Site};
use crate::security::{Authenticate, Guard};
use crate::skills::dispatch::States;
use crate::skills::{Hooks, Offer, Shared, Skills};
use crate::store::{Capacity, Memory, Store};
use crate::tasks::{Engine, Limits, Push};
use crate::wire::{Bindings, Operations};

const DEFAULT_CAPACITY: Capacity = Capacity { tasks: 10_000, bytes: 256 * 1024 * 1024 };

/// Builds the agent that a card describes: it routes, guards and answers as the card says.
#[must_use]
pub struct Server {
    card: Card,
    deployment: Deployment,
    states: States,
    pub(super) authenticate: Option<Authenticate>,
    pub(super) hooks: Hooks,
    max_body_bytes: usize,
    capacity: Capacity,
    limits: Limits,
    store: Option<Arc<dyn Store>>,
    push: Option<Push>,
}

impl Server {
    /// A server for a card whose skills all have `dispatch`.
    pub fn new(card: Card) -> Self {
        Self {
            card,
            deployment: Deployment::default(),
            states: States::default(),
            authenticate: None,
            hooks: Hooks::default(),
            max_body_bytes: Bindings::MAX_BODY_BYTES,
            capacity: DEFAULT_CAPACITY,
            limits: Limits::default(),
            store: None,
            push: None,
        }
    }

    /// Gives `&self` to the handlers of this type. An `Arc` of the type does too.
    pub fn with(mut self, value: impl Send + Sync + 'static) -> Self {
        self.states.insert(value);
        self
    }

    /// Moves both cards, as [`AgentCard::at`] does. The card is served under the base's path.
    pub fn at(mut self, base_url: impl AsRef<str>) -> Self {
        self.deployment.base_url = Some(base_url.as_ref().to_owned());
        self.deployment.is_insecure = false;
        self
    }

    /// As [`at`](Self::at), but takes `http://` for any host, as inside a cluster.
    pub fn at_insecure(mut self, base_url: impl AsRef<str>) -> Self {
        self = self.at(base_url);
        self.deployment.is_insecure = true;
        self
    }

    /// Signs both cards, after they have moved. Each further key adds its signature.
    pub fn sign(mut self, key: impl Borrow<SigningKey>) -> Self {
        self.deployment.keys.push(key.borrow().clone());
        self
    }

    /// How many tasks the default store holds, 10,000 unless set. Finished tasks leave first.
    pub fn max_tasks(mut self, most: usize) -> Self {
        self.capacity.tasks = most;
        self
    }

    /// How many bytes the default store holds, 256 MiB unless set. Finished tasks leave first.
    pub fn max_store_bytes(mut self, most: usize) -> Self {
        self.capacity.bytes = most;
        self
    }

    /// How many tasks of one caller may work or wait at a time. A further one gets 429.
    /// All anonymous callers count as one. There is no limit unless it is set.
    pub fn max_open_tasks_per_caller(mut self, most: usize) -> Self {
        self.limits.open_tasks_per_caller = Some(most);
        self
    }

    /// Fails a turn whose handler runs for longer. There is no limit unless it is set.
    pub fn turn_timeout(mut self, longest: Duration) -> Self {
        self.limits.turn_timeout = Some(longest);
        self
    }

    /// Lowers the limit on a request's body from 10 MiB.
    pub fn max_body_bytes(self, most: usize) -> Self {
        Self { max_body_bytes: most.min(Bindings::MAX_BODY_BYTES), ..self }
    }

    /// Keeps tasks, with their owners and skills, in a store that replicas can share.
    ///
    /// Listing scans the whole store. A task stays working if its replica crashes.
    /// Nothing is removed from the store, and nothing in it expires.
    #[cfg(feature = "a2a-server-lf-06")]
    pub fn task_store(mut self, store: impl a2a_server::TaskStore) -> Self {
        self.store = Some(Arc::new(crate::store::Foreign::new(store)));
        self
    }

    /// Delivers push notifications, for a card that declares them.
    #[cfg(feature = "a2a-server-lf-06")]
    pub fn push_notifications(
        mut self,
        store: impl a2a_server::PushConfigStore,
        sender: a2a_server::HttpPushSender,
    ) -> Self {
        self.push = Some(Push::new(crate::store::Webhooks(Arc::new(store)), sender));
        self
    }

    /// The tower service.
    ///
    /// # Errors
    ///
    /// If the server could not keep its card: a requirement without `authenticate`, an extended
    /// skill with no scheme to unlock it, a skill without `dispatch` or without its `with` value,
    /// push without a sender, or an example that its own handler cannot read.
    pub fn build(self) -> Result<Service, BuildError> {
        let Cards { public, extended, paths, older: cards_0_3 } =
            self.deployment.cards(self.card)?;
        self.check_settings(&public)?;

        let text = self.card.extended_json().unwrap_or(self.card.json());
        let json =
            json::parse(text, json::MAX_DEPTH).map_err(|error| BuildError::of(error.into()))?;
        let guard = Arc::new(Guard::new(&extended, &json, self.authenticate)?);
        let shared = Shared::new(self.states);
        let forms = self.card.__all_skills().iter().zip(&extended.skills);
        let offers = forms.zip(json.items_at(SKILLS.key)).map(|((&skill, model), json)| {
            Offer::new((skill, model, json), &extended, &guard, shared.clone())
        });
        let offers = offers.collect::<Result<_, _>>()?;
        if public.capabilities.extended_agent_card == Some(true) {
            guard.can_unlock("the extended card")?;
        }
        let skills = Skills::new(offers, guard.clone(), self.hooks)?;

        let webhooks = self.push.as_ref().map(|push| push.webhooks.clone());
        let store = self.store.unwrap_or_else(|| Arc::new(Memory::new(self.capacity, webhooks)));
        let engine = Arc::new(Engine::new(skills, store, self.push, self.limits));
        let capabilities = public.capabilities.clone();
        let operations = Operations { capabilities, guard: guard.clone(), engine: engine.clone() };
        Ok(Service(Arc::new(Site {
            paths,
            bindings: Bindings::new(&public, operations),
            engine,
            card: Endpoint::new(public),
            extended_card: serde_json::json!(extended).to_string(),
            cards_0_3,
            gate: Gate { guard, max_body_bytes: self.max_body_bytes },
        })))
    }

    fn check_settings(&self, card: &AgentCard) -> Result<(), BuildError> {
        if card.capabilities.push_notifications == Some(true) && self.push.is_none() {
            return Err(BuildError::new(
                "the card declares `push_notifications`, but nothing sends them",
                "add `.push_notifications(store, sender)`, with the feature `a2a-server-lf-06`",
            ));
        }
        let limits = [
            ("max_tasks", self.capacity.tasks == 0),
            ("max_store_bytes", self.capacity.bytes == 0),
            ("max_body_bytes", self.max_body_bytes == 0),
            ("max_open_tasks_per_caller", self.limits.open_tasks_per_caller == Some(0)),
            ("turn_timeout", self.limits.turn_timeout == Some(Duration::ZERO)),
        ];
        match limits.iter().find(|(_, is_zero)| *is_zero) {
            Some((limit, _)) => Err(BuildError::new(
                format!("with `{limit}(0)`, no message could be answered"),
                "raise it, or leave it out",
            )),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Server").field("card", &self.card).finish_non_exhaustive()
    }
}
