//! The checks of one const value. They fail as those of the whole card do.
//!
//! `allow` holds the ids of the rules that are turned off, joined by commas.

use super::bytes::{equal, split_once};
use super::message::Message;
use crate::rules::essential::{Check, Fault, blank_tag};

#[track_caller]
pub const fn check_text(check: Check, label: &str, text: &str, allow: &str) {
    let fault = if matches!(check, Check::Tags) { blank_tag(text) } else { check.text(text) };
    if let Some(fault) = fault {
        raise(label, fault, allow);
    }
}

#[track_caller]
pub const fn check_list(check: Check, label: &str, items: &[&str], allow: &str) {
    if let Some(fault) = check.list(items) {
        raise(label, fault, allow);
    }
}

#[track_caller]
const fn raise(label: &str, fault: Fault, mut allow: &str) {
    while !allow.is_empty() {
        let (id, others) = split_once(allow, ',');
        if equal(id, fault.rule.id) {
            return;
        }
        allow = others;
    }
    Message::new().push(label).push(" ").push(fault.problem).raise(fault.rule, fault.help);
}
