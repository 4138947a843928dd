//! Adds up the skills of a card.

use super::compiled::Skill;

/// A count of skills or sections, with the length and sum of their JSON.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) count: usize,
    pub(super) len: usize,
    pub(super) sum: u64,
}

impl Size {
    pub(super) const NONE: Self = Self { count: 0, len: 0, sum: 0 };
}

/// What a manifest needs to know of its skills before it can be written.
#[derive(Clone, Copy)]
pub struct Tally {
    pub(super) public: Size,
    pub(super) all: Size,
    pub(super) members_len: usize,
    pub(super) requires_schemes: bool,
    /// The sizes are lower bounds, as some skill is too long to have been read.
    pub(super) has_unread: bool,
}

impl Tally {
    pub const fn of(mut skills: &[Skill]) -> Self {
        let (mut public, mut extended) = (Size::NONE, Size::NONE);
        let (mut members_len, mut requires_schemes, mut has_unread) = (0, false, false);
        while let [skill, others @ ..] = skills {
            if skill.extended {
                extended.count += 1;
                extended.len += skill.json.len;
                extended.sum += skill.json.sum;
            } else {
                public.count += 1;
                public.len += skill.json.len;
                public.sum += skill.json.sum;
            }
            members_len += skill.member.len();
            requires_schemes |= matches!(skill.schemes, [_, ..]);
            has_unread |= skill.json.is_unread;
            skills = others;
        }
        let all = Size {
            count: public.count + extended.count,
            len: public.len + extended.len,
            sum: public.sum + extended.sum,
        };
        Self { public, all, members_len, requires_schemes, has_unread }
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
