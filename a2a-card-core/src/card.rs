//! The values that `#[manifest]` and `#[skill]` define.

use std::fmt;

use crate::Finding;
use crate::assembly::{Fragment, Piece, text};
use crate::digest::hash;
use crate::model::AgentCard;
use crate::record::CardRecord;

/// A compiled Agent Card: the `CARD` that `#[manifest]` defines.
#[derive(Clone, Copy)]
pub struct Card {
    pub(crate) record: &'static [u8],
    // Bytes, because checking them as UTF-8 would take most of the card's compile time.
    pub(crate) json: &'static [u8],
    pub(crate) extended_json: &'static [u8],
    pub(crate) skills: &'static [Skill],
}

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

/// A compiled skill: the `_SKILL` const that `#[skill]` defines beside its handler.
#[derive(Clone, Copy)]
pub struct Skill {
    pub(crate) id: &'static str,
    name: &'static str,
    description: &'static str,
    tags: &'static [&'static str],
    examples: &'static [&'static str],
    pub(crate) id_hash: u64,
    pub(crate) json: Fragment,
    /// Its entry in the record of each card that it is on.
    pub(crate) member: &'static str,
    /// The security schemes that such a card must declare.
    pub(crate) schemes: &'static [&'static str],
    pub(crate) extended: bool,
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

/// For the macros. Arguments are positional, as each token costs every skill compile time.
#[doc(hidden)]
impl Skill {
    pub const BLANK: Self = Self::__new("", "", "", &[], &[], 0, "", 0, "");

    #[expect(clippy::too_many_arguments)]
    pub const fn __new(
        id: &'static str,
        name: &'static str,
        description: &'static str,
        tags: &'static [&'static str],
        examples: &'static [&'static str],
        id_hash: u64,
        json: &'static str,
        json_sum: u64,
        member: &'static str,
    ) -> Self {
        let json = Fragment::new(json, json_sum);
        let (schemes, extended) = (&[], false);
        Self { id, name, description, tags, examples, id_hash, json, member, schemes, extended }
    }

    pub const fn __then(self, pieces: &'static [Piece]) -> Self {
        Self { json: self.json.then(pieces), ..self }
    }

    pub const fn __hash_id(self) -> Self {
        Self { id_hash: hash(self.id.as_bytes()), ..self }
    }

    pub const fn __requires(self, schemes: &'static [&'static str]) -> Self {
        Self { schemes, ..self }
    }

    pub const fn __extended(self) -> Self {
        Self { extended: true, ..self }
    }
}

impl fmt::Debug for Skill {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Skill").field("id", &self.id).finish_non_exhaustive()
    }
}
