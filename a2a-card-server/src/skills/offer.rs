//! One skill as the server offers it: what it requires, takes and runs.

use std::any::Any;
use std::sync::Arc;

use a2a::error_code::CONTENT_TYPE_NOT_SUPPORTED;
use a2a_card_core::Skill;
use a2a_card_core::json::Node;
use a2a_card_core::model::{AgentCard, AgentSkill};
use a2a_card_core::rules::finding::quoted;

use super::call::Call;
use super::content::Content;
use super::dispatch::{Handler, Invocation, States, Unfit};
use super::job::Job;
use super::modes::Modes;
use super::threads::Threads;
use crate::error::BuildError;
use crate::refusal::{Kind, Refusal};
use crate::security::{Guard, Identity, Requirements};

pub struct Offer {
    pub(super) skill: Skill,
    requirements: Requirements,
    inputs: Modes,
    outputs: Arc<Modes>,
    handler: Handler,
    shared: Shared,
}

/// What all of a server's handlers share.
#[derive(Clone, Default)]
pub struct Shared {
    states: Arc<States>,
    threads: Arc<Threads>,
}

impl Shared {
    pub fn new(states: States) -> Self {
        Self { states: Arc::new(states), ..Self::default() }
    }
}

impl Offer {
    /// Refuses a skill that the server could not keep. `model` and `json` both say `skill`.
    pub fn new(
        (skill, model, json): (Skill, &AgentSkill, &Node),
        card: &AgentCard,
        guard: &Guard,
        shared: Shared,
    ) -> Result<Self, BuildError> {
        let name = format!("the skill {}", quoted(skill.id()));
        let handler = skill.__handler().and_then(<dyn Any>::downcast_ref).ok_or_else(|| {
            let help = "add `dispatch` to its `#[skill]`, or to the `#[manifest]` around it";
            BuildError::new(format!("{name} is on the card, but nothing can call it"), help)
        })?;
        let offer = Self {
            skill,
            requirements: Requirements::of(json),
            inputs: Modes::of(&model.input_modes, &card.default_input_modes),
            outputs: Arc::new(Modes::of(&model.output_modes, &card.default_output_modes)),
            handler: *handler,
            shared,
        };
        guard.can_check(&name, &offer.requirements)?;
        if skill.__is_extended() {
            guard.can_unlock(&format!("the extended skill {}", quoted(skill.id())))?;
        }
        if let Err(Unfit::State(state)) = offer.try_on(Arc::default()) {
            return Err(BuildError::new(
                format!("{name} takes `self`, but the server has no `{state}`"),
                "give it one: `.with(value)`",
            ));
        }
        for &example in skill.examples() {
            let content = Content { text: example.into(), ..Content::default() };
            if let Err(Unfit::Input(mismatch)) = offer.try_on(Arc::new(content)) {
                return Err(BuildError::new(
                    format!(
                        "{name} cannot read its own example {}: {}",
                        quoted(example),
                        mismatch.0
                    ),
                    "write the example as a caller must send it, or take the text as `&str`",
                ));
            }
        }
        Ok(offer)
    }

    pub(super) fn is_visible_to(&self, identity: &Identity) -> bool {
        !self.skill.__is_extended() || identity.is_authenticated()
    }

    pub(super) fn accept(
        &self,
        guard: &Guard,
        identity: &Identity,
        content: Arc<Content>,
    ) -> Result<Job, Refusal> {
        let caller = guard.permit(identity, &self.requirements)?;
        let skill_id = self.skill.id();
        if let Some(other) = content.media_types.iter().find(|sent| !self.inputs.include(sent)) {
            let (id, modes) = (quoted(skill_id), self.inputs.0.join(", "));
            let message = format!("the skill {id} takes {modes}, not {}", quoted(other));
            return Err(Refusal::new(Kind::Protocol(CONTENT_TYPE_NOT_SUPPORTED), message));
        }
        if let Err(Unfit::Input(mismatch)) = self.try_on(content.clone()) {
            let example = self.skill.examples().first();
            let example =
                example.map(|text| format!("; an example is: {text}")).unwrap_or_default();
            let id = quoted(skill_id);
            let message = format!("the skill {id} cannot read this: {}{example}", mismatch.0);
            return Err(Refusal::invalid(message));
        }
        let (outputs, Shared { states, threads }) = (self.outputs.clone(), self.shared.clone());
        if let Handler::Blocking(_) = self.handler {
            threads.check()?;
        }
        let call = Call { content, caller, says: None };
        Ok(Job { skill_id, handler: self.handler, outputs, states, threads, call })
    }

    /// Takes the handler's arguments, and does not run it. They borrow from the content, so the
    /// task that runs it takes them again.
    fn try_on(&self, content: Arc<Content>) -> Result<(), Unfit> {
        let call = Call { content, caller: None, says: None };
        let trial = Invocation { call, states: self.shared.states.clone(), is_trial: true };
        match self.handler {
            Handler::Blocking(run) => run(&trial).map(drop),
            Handler::Async(start) => start(&trial).map(drop),
        }
    }
}
