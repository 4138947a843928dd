//! The checks that need the whole card.
//!
//! Each fails by panicking. `#[track_caller]` makes rustc point at the call, which
//! the macros place on the user's token, rather than into this crate.

use super::bytes::equal;
use super::compiled::Skill;
use super::fragment::Fragment;
use super::manifest::{Manifest, Section};
use super::message::Message;
use super::values::check_long_values;
use crate::rules::catalog::{
    CARD_TOO_LARGE, DUPLICATE_SKILL_ID, MISSING_DISPATCH, MISSING_FIELD, UNDECLARED_SCHEME,
    WRONG_TYPE,
};
use crate::rules::{DECLARE_SCHEME_HELP, DEFAULT_MAX_BYTES, DUPLICATE_ID_HELP};

impl Manifest {
    #[track_caller]
    pub const fn check_has_skills(&self) {
        if self.tally.public.count > 0 {
            return;
        }
        let mut message = Message::new();
        if self.tally.has_extended() {
            message.push("every skill is `extended`, so the public card has none");
            return message.raise(&MISSING_FIELD, "make one skill public");
        }
        message.push("this card has no skills");
        let help = "put `#[skill]` on a handler inside this impl block or module, or list one \
                    with `skills(path::to::handler)`; check any `cfg` on them";
        message.raise(&MISSING_FIELD, help);
    }

    /// For a manifest that says `dispatch`.
    #[track_caller]
    pub const fn check_all_dispatched(mut skills: &[Skill]) {
        let mut message = Message::new();
        while let [skill, others @ ..] = skills {
            if skill.handler.is_none() && message.next_mistake() {
                message.push("this card has `dispatch`, but its skill ").quoted(skill.id);
                message.push(" at ").push(skill.place()).push(" does not");
            }
            skills = others;
        }
        message.raise(&MISSING_DISPATCH, "add `dispatch` to that `#[skill(..)]`");
    }

    /// For a manifest that says `extended_agent_card = false`.
    #[track_caller]
    pub const fn check_nothing_extended(mut skills: &[Skill]) {
        let mut message = Message::new();
        while let [skill, others @ ..] = skills {
            if skill.extended && message.next_mistake() {
                message.push("`extended_agent_card` is false, but the skill ").quoted(skill.id);
                message.push(" at ").push(skill.place()).push(" is `extended`");
            }
            skills = others;
        }
        message.raise(&WRONG_TYPE, "remove `extended_agent_card = false`");
    }

    #[track_caller]
    pub const fn check_unique_ids<const SLOTS: usize>(&self, mut skills: &[Skill]) {
        let mut message = Message::new();
        let mut help = DUPLICATE_ID_HELP;
        let mut table: [Option<&Skill>; SLOTS] = [None; SLOTS];
        while let [skill, others @ ..] = skills {
            let mut slot = (skill.id_hash % SLOTS as u64) as usize;
            while let Some(first) = table[slot]
                && (first.id_hash != skill.id_hash || !self.is_same_id(first, skill))
            {
                slot = (slot + 1) % SLOTS;
            }
            match table[slot] {
                None => table[slot] = Some(skill),
                Some(first) if message.next_mistake() => {
                    message.push("duplicate skill id ").quoted(skill.id);
                    message.push(": declared at ").push(first.place());
                    if equal(first.member, skill.member) {
                        message.push(" and on the card twice");
                        help =
                            "list each handler once; those inside the block are collected already";
                    } else {
                        message.push(" and ").push(skill.place());
                    }
                }
                Some(_) => {}
            }
            skills = others;
        }
        message.raise(&DUPLICATE_SKILL_ID, help);
    }

    /// Long ids are compared only once the card has room for them.
    const fn is_same_id(&self, one: &Skill, other: &Skill) -> bool {
        (self.fits() || one.id.len() <= DEFAULT_MAX_BYTES) && equal(one.id, other.id)
    }

    #[track_caller]
    pub const fn check_schemes(&self, mut skills: &[Skill], declared: &[&str]) {
        let mut message = Message::new();
        while let [skill, others @ ..] = skills
            && self.tally.requires_schemes
        {
            let mut required = skill.schemes;
            while let [scheme, further @ ..] = required {
                if !contains(declared, scheme) && message.next_mistake() {
                    message.push("the skill ").quoted(skill.id).push(" at ").push(skill.place());
                    message.push(" requires the scheme ").quoted(scheme);
                    message.push(", which this card does not declare");
                }
                required = further;
            }
            skills = others;
        }
        message.raise(&UNDECLARED_SCHEME, DECLARE_SCHEME_HELP);
    }

    /// Refuses a card that does not fit, or else checks the long values that it has room for.
    #[track_caller]
    pub const fn check_size(&self, mut skills: &[Skill]) {
        if self.fits() {
            return self.check_long_values(skills);
        }
        let mut largest = [(0, "", ""); 3];
        let mut sections = self.sections;
        while let [Section(key, fragment), others @ ..] = sections {
            rank(&mut largest, (self.len_of(fragment), "", key));
            sections = others;
        }
        while let [skill, others @ ..] = skills {
            if !skill.extended {
                rank(&mut largest, (self.len_of(&skill.json), "skill ", skill.id));
            }
            skills = others;
        }

        let mut message = Message::new();
        message
            .push(if self.is_lower_bound { "this card is at least " } else { "this card is " })
            .number(self.public.0)
            .push(" bytes, over the limit of ")
            .number(self.limit);
        message.push("; its skills take ").number(self.tally.public.len);
        message.push(", and the most room goes to ");
        let mut rest = largest.as_slice();
        while let [(bytes, noun, name), others @ ..] = rest {
            message.push(noun).quoted(name).push(" (").number(*bytes);
            message.push(if others.is_empty() { ")" } else { "), " });
            rest = others;
        }
        let help = "shorten those, mark skills `extended`, or raise `max_bytes` if your registry \
                    takes more";
        message.raise(&CARD_TOO_LARGE, help);
    }

    const fn len_of(&self, fragment: &Fragment) -> usize {
        if self.is_lower_bound { fragment.len } else { fragment.read().len }
    }

    /// Checks the values that were too long for their skills to read.
    #[track_caller]
    const fn check_long_values(&self, mut skills: &[Skill]) {
        while let [skill, others @ ..] = skills
            && self.tally.has_unread
        {
            if skill.json.is_unread {
                check_long_values(skill);
            }
            skills = others;
        }
    }
}

type Part = (usize, &'static str, &'static str);

/// Keeps `largest` sorted, largest first.
const fn rank(largest: &mut [Part], mut part: Part) {
    let mut index = 0;
    while index < largest.len() {
        if part.0 > largest[index].0 {
            part = std::mem::replace(&mut largest[index], part);
        }
        index += 1;
    }
}

const fn contains(mut names: &[&str], wanted: &str) -> bool {
    while let [name, others @ ..] = names {
        if equal(name, wanted) {
            return true;
        }
        names = others;
    }
    false
}
