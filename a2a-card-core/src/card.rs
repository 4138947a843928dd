//! What a compiled card and its skills offer at run time.

use std::fmt;

pub use crate::assembly::compiled::{Card, Skill};
use crate::assembly::text;
use crate::model::AgentCard;
use crate::record::CardRecord;
use crate::rules::finding::Finding;

impl Card {
    /// The public card as compact JSON.
    ///
    /// To give it a name, prefer a `static`: Clippy crashes on `==` with any `const`
    /// string that points into a static, as this one does.
    #[inline]
    #[must_use]
    pub const fn json(&self) -> &'static str {
        text(self.json)
    }

    /// The card with its `extended` skills too, if it has any.
    /// Give it to authenticated callers only.
    ///
    /// This text does not say which skills are extended. So do not give `Endpoint` a model that was
    /// parsed from it, as all of its skills would be served to anyone. `Endpoint` does leave the
    /// extended skills out of an [`extended_model`](Self::extended_model).
    #[inline]
    #[must_use]
    pub const fn extended_json(&self) -> Option<&'static str> {
        if self.extended_json.is_empty() { None } else { Some(text(self.extended_json)) }
    }

    /// The public card's skills, in order, for routing and prompts.
    #[inline]
    #[must_use]
    pub const fn skills(&self) -> &'static [Skill] {
        self.skills
    }

    /// The public card as a value to read or edit.
    #[inline]
    #[must_use]
    pub fn model(&self) -> AgentCard {
        self.decode(false)
    }

    /// [`extended_json`](Self::extended_json) as a value to read or edit.
    #[inline]
    #[must_use]
    pub fn extended_model(&self) -> Option<AgentCard> {
        self.extended_json().map(|_| self.decode(true))
    }

    /// The public card for the deployment at `base_url`.
    ///
    /// # Errors
    ///
    /// As for [`AgentCard::at`].
    #[inline]
    pub fn at(&self, base_url: &str) -> Result<AgentCard, Finding> {
        self.model().at(base_url)
    }

    #[inline]
    fn decode(&self, extended: bool) -> AgentCard {
        let record = CardRecord::decode(self.record).ok();
        let model = record.and_then(|record| record.model(extended));
        model.expect("`#[manifest]` writes only cards of the model's shape")
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Card").field(&self.json()).finish()
    }
}

impl Skill {
    /// The id, unique on its card.
    #[must_use]
    pub const fn id(&self) -> &'static str {
        self.id
    }

    /// The name, for people.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What the skill does.
    #[must_use]
    pub const fn description(&self) -> &'static str {
        self.description
    }

    /// The words that registries find it by.
    #[must_use]
    pub const fn tags(&self) -> &'static [&'static str] {
        self.tags
    }

    /// Requests that it can answer.
    #[must_use]
    pub const fn examples(&self) -> &'static [&'static str] {
        self.examples
    }
}

impl fmt::Debug for Skill {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Skill").field("id", &self.id).finish_non_exhaustive()
    }
}
