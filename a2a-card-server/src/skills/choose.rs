//! Which skill answers a message, and with what input.

use std::sync::Arc;

use a2a::SendMessageRequest;
use a2a_card_core::Skill;
use a2a_card_core::rules::finding::quoted;
use a2a_card_core::untrusted::make_whole;
use serde_json::Value;

use super::call::Call;
use super::content::{Content, hint};
use super::context::Context;
use super::envelope::Envelope;
use super::guide::Guide;
use super::hooks::Hooks;
use super::job::{Handling, Job, Work};
use super::offer::Offer;
use super::script::{Script, Source, Step};
use crate::LOG;
use crate::bounds::{check_text, check_value};
use crate::error::BuildError;
use crate::json::Json;
use crate::refusal::{Kind, Refusal};
use crate::security::{Guard, Identity};

pub struct Skills {
    offers: Vec<Offer>,
    guard: Arc<Guard>,
    hooks: Hooks,
    /// For anonymous callers, and for the rest.
    guides: [Arc<Guide>; 2],
}

struct Choice<'a> {
    offer: &'a Offer,
    /// `None` if it is the message itself.
    input: Option<Value>,
    /// The caller named the skill, so `interpret` has not seen the message.
    is_named: bool,
}

impl<'a> Choice<'a> {
    fn named(offer: &'a Offer, input: Option<Value>) -> Self {
        Self { offer, input, is_named: true }
    }

    fn found(offer: &'a Offer, input: Option<Value>) -> Self {
        Self { offer, input, is_named: false }
    }
}

const NO_SUCH_SKILL: &str = "the agent has no such skill";

impl Skills {
    pub fn new(offers: Vec<Offer>, guard: Arc<Guard>, hooks: Hooks) -> Result<Self, BuildError> {
        offers.iter().try_for_each(|offer| offer.check_examples(hooks.interpret.is_some()))?;
        let entries = offers.iter().map(|offer| (offer.entry(), offer.skill.__is_extended()));
        let entries = Vec::from_iter(entries);
        let guides = [false, true].map(|sees_extended| {
            let seen = entries.iter().filter(|(_, is_extended)| sees_extended || !is_extended);
            Arc::new(Guide::new(seen.map(|(entry, _)| entry.clone()).collect()))
        });
        let skills = Self { offers, guard, hooks, guides };
        match skills.hooks.fallback {
            Some(skill) if skills.offer_of(skill).is_none() => Err(BuildError::new(
                format!("the fallback {} is not on this card", quoted(skill.id())),
                "list it in the manifest's `skills(..)`, or name a skill of the card",
            )),
            _ => Ok(skills),
        }
    }

    pub fn has_interpret(&self) -> bool {
        self.hooks.interpret.is_some()
    }

    /// For a message that starts a task.
    pub async fn begin(
        &self,
        identity: &Identity,
        request: &SendMessageRequest,
        context: Context,
    ) -> Result<Job, Refusal> {
        let (call, is_plain) = self.call(identity, request, context);
        let choice = match hint(request) {
            Some(id) => self.named(identity, id).map(|offer| Choice::named(offer, None)),
            None => self.choose(identity, &call).await,
        };
        let guide = call.guide.clone();
        let teach = |cause, skill_id| {
            let lesson = guide.teach(&format!("Nothing was done: {cause}."), skill_id);
            Work::Teach { skill_id, lesson }
        };
        let work = match choice {
            Ok(choice) => {
                let skill_id = choice.offer.skill.id();
                match self.accept(identity, choice, call, is_plain).await {
                    Err(Refusal { kind: Kind::Protocol(_), message, .. }) if is_plain => {
                        teach(message, Some(skill_id))
                    }
                    handling => Work::Handle(Box::new(handling?)),
                }
            }
            Err(problem) if is_plain => teach(problem, None),
            Err(problem) => return Err(self.unplaced(identity, &problem)),
        };
        Ok(Job { is_plain, work })
    }

    /// Prose that a named skill cannot read goes to `interpret`, for that skill alone.
    async fn accept(
        &self,
        identity: &Identity,
        Choice { offer, input, is_named }: Choice<'_>,
        call: Call,
        is_plain: bool,
    ) -> Result<Handling, Refusal> {
        let accept =
            |call| offer.accept((&self.guard, identity), call, Script::default(), is_plain);
        let call = giving(call, input)?;
        let refusal = match accept(call.clone()) {
            Err(refusal @ Refusal { kind: Kind::Protocol(_), .. })
                if is_named && call.content.is_prose() =>
            {
                refusal
            }
            accepted => return accepted,
        };
        // So that `call.text()` has prose that came as a data part.
        let call = giving(call.clone(), call.data().cloned())?;
        let narrowed = Call { guide: call.guide.only(offer.skill.id()).into(), ..call.clone() };
        match self.interpreted(identity, &narrowed).await {
            Some(Ok(Choice { input, .. })) => accept(giving(call, input)?),
            _ => Err(refusal),
        }
    }

    /// For a message on a waiting task, which has its skill, its script and whether it is plain.
    pub fn resume(
        &self,
        identity: &Identity,
        request: &SendMessageRequest,
        context: Context,
        (skill_id, script, is_task_plain): (&str, Option<&str>, bool),
    ) -> Result<Job, Refusal> {
        let task_id = context.task_id.clone();
        let abandon = |skill_id, cause| Job {
            is_plain: is_task_plain,
            work: Work::Abandon { skill_id, task_id, cause },
        };
        let Some(offer) = self.offers.iter().find(|offer| offer.skill.id() == skill_id) else {
            return Ok(abandon(None, format!("it has no skill {}", quoted(skill_id))));
        };
        if !offer.is_visible_to(identity) {
            return Err(self.unplaced(identity, "the agent no longer has this task's skill"));
        }
        let unreadable = || Refusal::unsupported("the agent cannot read this task's earlier turns");
        let mut script =
            script.map_or(Some(Script::default()), Script::read).ok_or_else(unreadable)?;

        let (call, is_plain) = self.call(identity, request, context);
        // A caller who was taught to name the skill may go on doing so.
        let envelope = Envelope::of(&call.content).filter(|envelope| envelope.id == skill_id);
        let input = envelope.map(|it| it.input()).transpose().map_err(Refusal::invalid)?;
        let mut call = giving(call, input)?;
        if let Some(first) = script.input() {
            let first = first.read(&call.context.messages).ok_or_else(unreadable)?;
            script.add(Step::Answer(Source::new(call.context.place(), &call.content)));
            call.content = first.into();
        }
        let is_stored_input = script.input().is_some();
        match offer.accept((&self.guard, identity), call, script, is_plain) {
            Ok(handling) => {
                Ok(Job { is_plain: is_task_plain, work: Work::Handle(handling.into()) })
            }
            // No answer could mend that. The refusal is not logged, as it quotes the input.
            Err(Refusal { kind: Kind::Protocol(_), .. }) if is_stored_input => {
                let cause = "the handler cannot read the task's input any more";
                Ok(abandon(Some(offer.skill.id()), cause.into()))
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Also gives whether the message is plain.
    fn call(
        &self,
        identity: &Identity,
        request: &SendMessageRequest,
        context: Context,
    ) -> (Call, bool) {
        let content = Arc::new(Content::new(&request.message.parts));
        let is_plain = !content.has_data() && hint(request).is_none();
        let guide = self.guides[usize::from(identity.is_authenticated())].clone();
        let caller = identity.caller().cloned();
        (Call { content, context: Arc::new(context), caller, guide, link: None }, is_plain)
    }

    /// Nothing is guessed from a likeness of words.
    async fn choose(&self, identity: &Identity, call: &Call) -> Result<Choice<'_>, String> {
        let content = &call.content;
        let fallback = self.visible_offer(identity, self.hooks.fallback);
        let only_skill = only(self.visible(identity));
        if let Some(envelope) = Envelope::of(content) {
            match self.named(identity, envelope.id) {
                Ok(offer) => return Ok(Choice::named(offer, Some(envelope.input()?))),
                // An ordinary input may have a field named `skill`.
                Err(_) if fallback.or(only_skill).is_some_and(|it| it.reads_message(content)) => {}
                Err(unknown) => return Err(unknown),
            }
        }
        if let Some(input @ Value::Object(object)) = content.json()
            && let Some(offer) = only(self.visible(identity).filter(|offer| offer.fits(object)))
        {
            content.check_one_data_part()?;
            return Ok(Choice::found(offer, Some(input.clone())));
        }
        if let Some(choice) = self.interpreted(identity, call).await {
            return choice;
        }
        // An example comes after the hooks, as a word in a chat may be one by chance.
        let picked = self.routed(identity, call).await.or(fallback).or(only_skill);
        match picked.or_else(|| self.with_example(identity, content.trimmed())) {
            Some(offer) => Ok(Choice::found(offer, None)),
            None if content.json().is_some_and(|json| json.get("skill").is_some()) => {
                Err("a skill's input goes under the key \"input\"".into())
            }
            None => Err("the message names no skill".into()),
        }
    }

    /// The hook picks among the skills of the call's guide.
    async fn interpreted(
        &self,
        identity: &Identity,
        call: &Call,
    ) -> Option<Result<Choice<'_>, String>> {
        let (name, mut arguments) = self.hooks.interpret(call).await?;
        let offer = self.named(identity, &call.guide.skill_id(&name).into());
        Some(offer.and_then(|offer| {
            within_limits(&arguments)?;
            make_whole(&mut arguments);
            Ok(Choice::found(offer, Some(offer.input_in(arguments))))
        }))
    }

    async fn routed(&self, identity: &Identity, call: &Call) -> Option<&Offer> {
        let skill = self.hooks.route(call).await?;
        if self.offer_of(skill).is_none() {
            tracing::warn!(target: LOG, skill = skill.id(), "`route` picked a skill that is not on the card");
        }
        self.visible_offer(identity, Some(skill))
    }

    fn with_example(&self, identity: &Identity, text: &str) -> Option<&Offer> {
        let has_example =
            |offer: &&Offer| offer.skill.examples().iter().any(|it| it.trim() == text);
        only(self.visible(identity).filter(has_example)).filter(|_| !text.is_empty())
    }

    fn visible_offer(&self, identity: &Identity, skill: Option<Skill>) -> Option<&Offer> {
        self.offer_of(skill?).filter(|offer| offer.is_visible_to(identity))
    }

    fn visible<'a>(&'a self, identity: &Identity) -> impl Iterator<Item = &'a Offer> {
        self.offers.iter().filter(|offer| offer.is_visible_to(identity))
    }

    fn named(&self, identity: &Identity, id: &Value) -> Result<&Offer, String> {
        let offer = self.visible(identity).find(|offer| id == offer.skill.id());
        offer.ok_or_else(|| NO_SUCH_SKILL.into())
    }

    fn offer_of(&self, skill: Skill) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.skill.__is(&skill))
    }

    fn unplaced(&self, identity: &Identity, problem: &str) -> Refusal {
        let ids = Vec::from_iter(self.visible(identity).map(|offer| offer.skill.id())).join(", ");
        Refusal::invalid(format!(
            "{problem}; set `skillId` in a new message's metadata to one of: {ids}"
        ))
    }
}

/// Puts an input in the place of the message's data.
fn giving(call: Call, input: Option<Value>) -> Result<Call, Refusal> {
    let Some(input) = input else { return Ok(call) };
    let input = within_limits(&input).map_err(Refusal::invalid)?;
    Ok(Call { content: call.content.giving(&input).into(), ..call })
}

/// Holds an input to the limits of a data part.
fn within_limits(input: &Value) -> Result<Json<Value>, String> {
    check_value(input).map_err(|problem| format!("the input {problem}"))?;
    let input = Json::new(input);
    check_text(input.text().as_bytes()).map(|()| input)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
