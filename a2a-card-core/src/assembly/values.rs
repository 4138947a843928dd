//! The checks of one const value. They fail as those of the whole card do.
//!
//! `allow` holds the ids of the rules that are turned off, joined by commas. A text of over
//! `longest` bytes is left to the manifest, which may refuse it on its length.

use super::bytes::{equal, split_once};
use super::compiled::Skill;
use super::message::Message;
use crate::rules::DEFAULT_MAX_BYTES;
use crate::rules::essential::{Check, Fault, blank_tag};
use crate::rules::schema::Field;
use crate::rules::v1_0::{DESCRIPTION, SKILL_ID, SKILL_NAME, TAGS};

#[track_caller]
pub const fn check_text(check: Check, label: &str, text: &str, allow: &str, longest: usize) {
    if text.len() <= longest
        && let Some(fault) = fault(check, text)
    {
        raise(Message::new().push(label), fault, allow);
    }
}

#[track_caller]
pub const fn check_list(check: Check, label: &str, items: &[&str], allow: &str, longest: usize) {
    // No other check of a list reads its items.
    if let (Check::Tags, [_, ..]) = (check, items) {
        let mut tags = items;
        while let [tag, others @ ..] = tags {
            if tag.len() <= longest
                && let Some(fault) = blank_tag(tag)
            {
                raise(Message::new().push(label), fault, allow);
            }
            tags = others;
        }
    } else if let Some(fault) = check.list(items) {
        raise(Message::new().push(label), fault, allow);
    }
}

/// Makes the checks that `skill` left to its manifest.
#[track_caller]
pub(super) const fn check_long_values(skill: &Skill) {
    check_if_long(skill, &SKILL_ID, Check::SkillId, skill.id);
    check_if_long(skill, &SKILL_NAME, Check::RequiredText, skill.name);
    check_if_long(skill, &DESCRIPTION, Check::RequiredText, skill.description);
    let mut tags = skill.tags;
    while let [tag, others @ ..] = tags {
        check_if_long(skill, &TAGS, Check::Tags, tag);
        tags = others;
    }
}

#[track_caller]
const fn check_if_long(skill: &Skill, field: &Field, check: Check, text: &str) {
    if text.len() > DEFAULT_MAX_BYTES
        && let Some(fault) = fault(check, text)
    {
        let mut subject = Message::new();
        subject.quoted(field.key).push(" of the skill at ").push(skill.place());
        raise(&mut subject, fault, skill.allow());
    }
}

const fn fault(check: Check, text: &str) -> Option<Fault> {
    if matches!(check, Check::Tags) { blank_tag(text) } else { check.text(text) }
}

#[track_caller]
const fn raise(subject: &mut Message, fault: Fault, mut allow: &str) {
    while !allow.is_empty() {
        let (id, others) = split_once(allow, ',');
        if equal(id, fault.rule.id) {
            return;
        }
        allow = others;
    }
    subject.push(" ").push(fault.problem).raise(fault.rule, fault.help);
}
