//! Which skill answers a message.

use std::sync::Arc;

use a2a_card_core::Skill;
use a2a_card_core::rules::finding::quoted;
use futures_util::future::BoxFuture;

use super::call::Call;
use super::content::Content;
use super::job::Job;
use super::offer::Offer;
use crate::LOG;
use crate::error::BuildError;
use crate::refusal::Refusal;
use crate::security::{Guard, Identity};

pub type Route = Box<dyn Fn(Call) -> BoxFuture<'static, Option<Skill>> + Send + Sync>;

pub struct Skills {
    offers: Vec<Offer>,
    guard: Arc<Guard>,
    route: Option<Route>,
    fallback: Option<Skill>,
}

impl Skills {
    pub fn new(
        offers: Vec<Offer>,
        guard: Arc<Guard>,
        route: Option<Route>,
        fallback: Option<Skill>,
    ) -> Result<Self, BuildError> {
        let skills = Self { offers, guard, route, fallback };
        match fallback {
            Some(skill) if skills.offer_of(skill).is_none() => Err(BuildError::new(
                format!("the fallback {} is not on this card", quoted(skill.id())),
                "list it in the manifest's `skills(..)`, or name a skill of the card",
            )),
            _ => Ok(skills),
        }
    }

    /// `continued` is the skill of the task that the message continues.
    pub async fn accept(
        &self,
        identity: &Identity,
        content: Content,
        continued: Option<&str>,
    ) -> Result<Job, Refusal> {
        let content = Arc::new(content);
        let visible = || self.offers.iter().filter(|offer| offer.is_visible_to(identity));
        let named = |id: &str| visible().find(|offer| offer.skill.id() == id);
        let (offer, problem) = match (continued, &content.hint) {
            (Some(id), _) => (named(id), "the agent no longer has this task's skill"),
            (_, Some(hint)) => (hint.as_str().and_then(named), "the agent has no such skill"),
            _ => {
                let usable =
                    |skill| self.offer_of(skill).filter(|offer| offer.is_visible_to(identity));
                let only = || visible().next().filter(|_| visible().nth(1).is_none());
                let routed = self.routed(identity, &content).await.and_then(usable);
                let offer = routed.or_else(|| self.fallback.and_then(usable)).or_else(only);
                (offer, "the message names no skill")
            }
        };
        match offer {
            Some(offer) => offer.accept(&self.guard, identity, content),
            None => {
                let ids: Vec<_> = visible().map(|offer| offer.skill.id()).collect();
                Err(Refusal::invalid(format!(
                    "{problem}; set `skillId` in a new message's metadata to one of: {}",
                    ids.join(", ")
                )))
            }
        }
    }

    async fn routed(&self, identity: &Identity, content: &Arc<Content>) -> Option<Skill> {
        let route = self.route.as_ref()?;
        let caller = identity.caller().cloned();
        let skill = route(Call { content: content.clone(), caller, says: None }).await?;
        if self.offer_of(skill).is_none() {
            tracing::warn!(target: LOG, skill = skill.id(), "`route` picked a skill that is not on the card");
        }
        Some(skill)
    }

    fn offer_of(&self, skill: Skill) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.skill.__is(&skill))
    }
}
