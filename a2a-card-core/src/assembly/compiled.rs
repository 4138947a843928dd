//! The values that `#[manifest]` and `#[skill]` define.

use std::any::Any;
use std::panic::RefUnwindSafe;

use super::bytes::split_once;
use super::fragment::{Fragment, Piece};
use crate::digest::hash;
use crate::record::FIELD;
use crate::rules::DEFAULT_MAX_BYTES;

/// A compiled Agent Card: the `CARD` that `#[manifest]` defines.
#[derive(Clone, Copy)]
pub struct Card {
    pub(crate) record: &'static [u8],
    // Bytes, because checking them as UTF-8 would take most of the card's compile time.
    pub(crate) json: &'static [u8],
    pub(crate) extended_json: &'static [u8],
    pub(crate) skills: &'static [Skill],
    /// With the extended ones.
    pub(crate) all_skills: &'static [Skill],
}

/// A compiled skill: the `_SKILL` const that `#[skill]` defines beside its handler.
#[derive(Clone, Copy)]
pub struct Skill {
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) tags: &'static [&'static str],
    pub(crate) examples: &'static [&'static str],
    pub(crate) id_hash: u64,
    pub(crate) json: Fragment,
    /// Its entry in the record of each card that it is on.
    pub(crate) member: &'static str,
    /// The security schemes that such a card must declare.
    pub(crate) schemes: &'static [&'static str],
    pub(crate) extended: bool,
    pub(crate) handler: Option<Handler>,
}

/// What `dispatch` writes. Only the server knows its type.
type Handler = &'static (dyn Any + Sync + RefUnwindSafe);

impl Skill {
    /// `file:line`
    pub(super) const fn place(&self) -> &'static str {
        let (_card, fields) = split_once(self.member, FIELD);
        split_once(fields, FIELD).0
    }

    /// The ids of the rules that it turns off, joined by commas.
    pub(super) const fn allow(&self) -> &'static str {
        let (_card, fields) = split_once(self.member, FIELD);
        let (_place, fields) = split_once(fields, FIELD);
        split_once(fields, FIELD).0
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
        let (schemes, extended, handler) = (&[], false, None);
        Self {
            id,
            name,
            description,
            tags,
            examples,
            id_hash,
            json,
            member,
            schemes,
            extended,
            handler,
        }
    }

    pub const fn __then(self, pieces: &'static [Piece]) -> Self {
        Self { json: self.json.then(pieces), ..self }
    }

    /// A long id is not read, so its hash is 0, as the macro makes that of a long literal.
    pub const fn __hash_id(self) -> Self {
        let id = self.id.as_bytes();
        Self { id_hash: if id.len() > DEFAULT_MAX_BYTES { 0 } else { hash(id) }, ..self }
    }

    pub const fn __requires(self, schemes: &'static [&'static str]) -> Self {
        Self { schemes, ..self }
    }

    pub const fn __calls(self, handler: Handler) -> Self {
        Self { handler: Some(handler), ..self }
    }

    pub const fn __extended(self) -> Self {
        Self { extended: true, ..self }
    }
}

/// For the server.
#[doc(hidden)]
impl Skill {
    #[inline]
    pub fn __handler(&self) -> Option<&'static dyn Any> {
        self.handler.map(|handler| handler as _)
    }

    #[inline]
    pub fn __is_extended(&self) -> bool {
        self.extended
    }

    /// Two cards may each have a skill of one id.
    #[inline]
    pub fn __is(&self, other: &Self) -> bool {
        self.id == other.id && self.member == other.member
    }
}

#[doc(hidden)]
impl Card {
    /// In the order of the extended card.
    #[inline]
    pub fn __all_skills(&self) -> &'static [Skill] {
        self.all_skills
    }
}
