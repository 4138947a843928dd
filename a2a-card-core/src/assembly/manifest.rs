//! Lays a manifest and its skills out as a record.

use super::bytes::put;
use super::compiled::{Card, Skill};
use super::fragment::Fragment;
use crate::record::{BODY_HEAD, CARD_KIND, FRAME_HEAD, FRAME_TAIL, MARKER, VERSION};

/// One top-level key of the card, named for the size error.
pub struct Section(pub &'static str, pub Fragment);

/// A count of skills, with the length and sum of their JSON.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) count: usize,
    pub(super) len: usize,
    sum: u64,
}

/// What a manifest needs to know of its skills before it can be written.
#[derive(Clone, Copy)]
pub struct Tally {
    pub(super) public: Size,
    all: Size,
    members_len: usize,
    pub(super) requires_schemes: bool,
}

impl Tally {
    pub const fn of(mut skills: &[Skill]) -> Self {
        let none = Size { count: 0, len: 0, sum: 0 };
        let (mut public, mut all) = (none, none);
        let (mut members_len, mut requires_schemes) = (0, false);
        while let [skill, others @ ..] = skills {
            all.count += 1;
            all.len += skill.json.len;
            all.sum += skill.json.sum;
            if !skill.extended {
                public.count += 1;
                public.len += skill.json.len;
                public.sum += skill.json.sum;
            }
            members_len += skill.member.len();
            requires_schemes |= matches!(skill.schemes, [_, ..]);
            skills = others;
        }
        Self { public, all, members_len, requires_schemes }
    }

    pub const fn has_extended(&self) -> bool {
        self.all.count > self.public.count
    }

    /// The length of the array for [`Self::public_copy`]: none is needed if all skills are public.
    pub const fn copy_len(&self) -> usize {
        if self.has_extended() { self.public.count } else { 0 }
    }

    pub const fn public_copy<const LEN: usize>(mut skills: &[Skill]) -> [Skill; LEN] {
        let mut public = [Skill::BLANK; LEN];
        let mut count = 0;
        while let [skill, others @ ..] = skills
            && count < LEN
        {
            if !skill.extended {
                public[count] = *skill;
                count += 1;
            }
            skills = others;
        }
        public
    }

    /// The slots for the duplicate check's hash table, which stays under half full.
    pub const fn table_len(&self) -> usize {
        self.all.count * 2 + 1
    }
}

/// `sections` are the card up to the `[` of its skills; `facts` is the record's first entry.
pub struct Manifest {
    pub sections: &'static [Section],
    pub facts: &'static str,
    pub tally: Tally,
}

const CLOSE: &[u8] = b"]}";

impl Manifest {
    /// The length and sum of a card with these skills.
    const fn card_size(&self, skills: Size) -> (usize, u64) {
        let commas = skills.count.saturating_sub(1);
        let mut len = skills.len + commas + CLOSE.len();
        let mut sum = skills.sum + commas as u64 * b',' as u64 + crate::digest::checksum(CLOSE);
        let mut sections = self.sections;
        while let [Section(_, fragment), others @ ..] = sections {
            len += fragment.len;
            sum += fragment.sum;
            sections = others;
        }
        (len, sum)
    }

    pub(super) const fn public_size(&self) -> (usize, u64) {
        self.card_size(self.tally.public)
    }

    const fn extended_size(&self) -> (usize, u64) {
        if self.tally.has_extended() { self.card_size(self.tally.all) } else { (0, 0) }
    }

    pub const fn record_len(&self) -> usize {
        let cards = self.public_size().0 + self.extended_size().0;
        FRAME_HEAD + BODY_HEAD + cards + self.facts.len() + self.tally.members_len + FRAME_TAIL
    }

    pub const fn record<const LEN: usize>(&self, mut skills: &[Skill]) -> [u8; LEN] {
        let (public_len, public_sum) = self.public_size();
        let (extended_len, extended_sum) = self.extended_size();
        let body_len = (LEN - FRAME_HEAD - FRAME_TAIL) as u32;

        let mut record = [0; LEN];
        let mut out = put(&mut record, MARKER.as_bytes());
        out = put(out, &[CARD_KIND, VERSION]);
        out = put(out, &body_len.to_le_bytes());
        out = put(out, &((public_sum + extended_sum) as u32).to_le_bytes());
        out = put(out, &(public_len as u32).to_le_bytes());
        out = put(out, &(extended_len as u32).to_le_bytes());
        out = self.write_card(out, skills, false);
        if extended_len > 0 {
            out = self.write_card(out, skills, true);
        }
        out = put(out, self.facts.as_bytes());
        while let [skill, others @ ..] = skills {
            out = put(out, skill.member.as_bytes());
            skills = others;
        }
        put(out, &(!body_len).to_le_bytes());
        record
    }

    const fn write_card<'a>(
        &self,
        mut out: &'a mut [u8],
        mut skills: &[Skill],
        extended: bool,
    ) -> &'a mut [u8] {
        let mut sections = self.sections;
        while let [Section(_, fragment), others @ ..] = sections {
            out = fragment.write(out);
            sections = others;
        }
        let mut is_first = true;
        while let [skill, others @ ..] = skills {
            if extended || !skill.extended {
                out = skill.json.write(if is_first { out } else { put(out, b",") });
                is_first = false;
            }
            skills = others;
        }
        put(out, CLOSE)
    }

    pub const fn card(
        &self,
        record: &'static [u8],
        skills: &'static [Skill],
        public_copy: &'static [Skill],
    ) -> Card {
        let (json, rest) = record.split_at(FRAME_HEAD + BODY_HEAD).1.split_at(self.public_size().0);
        Card {
            record,
            json,
            extended_json: rest.split_at(self.extended_size().0).0,
            skills: if self.tally.has_extended() { public_copy } else { skills },
        }
    }
}
