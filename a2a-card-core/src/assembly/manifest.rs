//! Lays a manifest and its skills out as a record.

use super::bytes::put;
use super::compiled::{Card, Skill};
use super::fragment::{Fragment, Piece};
use super::tally::{Size, Tally};
use crate::digest::checksum;
use crate::record::{BODY_HEAD, CARD_KIND, FRAME_HEAD, FRAME_TAIL, MARKER, VERSION};

/// One top-level key of the card, named for the size error.
pub struct Section(pub(super) &'static str, pub(super) Fragment);

impl Section {
    pub const fn new(key: &'static str, lead: &'static str, sum: u64) -> Self {
        Self(key, Fragment::new(lead, sum))
    }

    pub const fn then(self, pieces: &'static [Piece]) -> Self {
        Self(self.0, self.1.then(pieces))
    }
}

/// `sections` are the card up to the `[` of its skills; `facts` is the record's first entry.
#[derive(Clone, Copy)]
pub struct Draft {
    pub sections: &'static [Section],
    pub facts: &'static str,
    pub tally: Tally,
}

/// A draft that has been measured against its limit.
pub struct Manifest {
    pub(super) sections: &'static [Section],
    facts: &'static str,
    pub(super) tally: Tally,
    /// The size of the sections.
    head: Size,
    pub(super) limit: usize,
    /// The length and sum of each card.
    pub(super) public: (usize, u64),
    extended: (usize, u64),
    /// The lengths of its texts alone put it over the limit, so the long ones were not read.
    pub(super) is_lower_bound: bool,
    unread_needs_escapes: bool,
}

const CLOSE: &[u8] = b"]}";

impl Manifest {
    pub const fn measure(draft: Draft, skills: &[Skill], limit: usize) -> Self {
        let Draft { sections, facts, tally } = draft;
        let (mut head, mut has_unread) = (Size::NONE, tally.has_unread);
        let mut rest = sections;
        while let [Section(_, fragment), others @ ..] = rest {
            head.len += fragment.len;
            head.sum += fragment.sum;
            has_unread |= fragment.is_unread;
            rest = others;
        }
        let public = card_size(head, tally.public);
        let mut manifest = Self {
            sections,
            facts,
            tally,
            head,
            limit,
            public,
            extended: (0, 0),
            is_lower_bound: has_unread && public.0 > limit,
            unread_needs_escapes: false,
        };
        if has_unread && manifest.fits() {
            manifest.read_long_texts(skills);
        }
        if tally.has_extended() {
            manifest.extended = card_size(manifest.head, manifest.tally.all);
        }
        manifest
    }

    pub(super) const fn fits(&self) -> bool {
        self.public.0 <= self.limit
    }

    const fn read_long_texts(&mut self, skills: &[Skill]) {
        self.head = Size::NONE;
        let mut sections = self.sections;
        while let [Section(_, fragment), others @ ..] = sections {
            self.head = self.add(self.head, fragment);
            sections = others;
        }
        self.tally.public = self.add_skills(Size::NONE, skills, false);
        self.public = card_size(self.head, self.tally.public);
        if self.fits() {
            self.tally.all = self.add_skills(self.tally.public, skills, true);
        }
    }

    const fn add_skills(&mut self, mut size: Size, mut skills: &[Skill], extended: bool) -> Size {
        while let [skill, others @ ..] = skills {
            if skill.extended == extended {
                size = self.add(size, &skill.json);
            }
            skills = others;
        }
        size
    }

    const fn add(&mut self, size: Size, fragment: &Fragment) -> Size {
        let exact = fragment.read();
        self.unread_needs_escapes |= fragment.is_unread && exact.needs_escapes;
        Size { count: size.count + 1, len: size.len + exact.len, sum: size.sum + exact.sum }
    }

    /// A card that does not fit fails the build, so it gets no record.
    pub const fn record_len(&self) -> usize {
        if !self.fits() {
            return 0;
        }
        let cards = self.public.0 + self.extended.0;
        FRAME_HEAD + BODY_HEAD + cards + self.facts.len() + self.tally.members_len + FRAME_TAIL
    }

    pub const fn record<const LEN: usize>(&self, mut skills: &[Skill]) -> [u8; LEN] {
        let mut record = [0; LEN];
        if !self.fits() {
            return record;
        }
        let ((public_len, public_sum), (extended_len, extended_sum)) = (self.public, self.extended);
        let body_len = (LEN - FRAME_HEAD - FRAME_TAIL) as u32;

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
            out = fragment.write(out, self.unread_needs_escapes);
            sections = others;
        }
        let mut is_first = true;
        while let [skill, others @ ..] = skills {
            if extended || !skill.extended {
                out = skill
                    .json
                    .write(if is_first { out } else { put(out, b",") }, self.unread_needs_escapes);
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
        if !self.fits() {
            return Card {
                record,
                json: record,
                extended_json: record,
                skills,
                all_skills: skills,
            };
        }
        let (json, rest) = record.split_at(FRAME_HEAD + BODY_HEAD).1.split_at(self.public.0);
        Card {
            record,
            json,
            extended_json: rest.split_at(self.extended.0).0,
            skills: if self.tally.has_extended() { public_copy } else { skills },
            all_skills: skills,
        }
    }
}

/// The length and sum of a card with these sections and skills.
const fn card_size(head: Size, skills: Size) -> (usize, u64) {
    let commas = skills.count.saturating_sub(1);
    let len = head.len + skills.len + commas + CLOSE.len();
    (len, head.sum + skills.sum + commas as u64 * b',' as u64 + checksum(CLOSE))
}
