//! What a conversion dropped, repaired or assumed.

use crate::json::Node;
use crate::naming::folded;

/// How many notes are kept of the routine kinds, and again of those that are warnings.
const MOST_KEPT: usize = 1000;

#[derive(Default)]
pub struct Notes {
    kept: Vec<(Action, String)>,
    routine: usize,
    warnings: usize,
}

#[derive(Clone, Copy)]
pub enum Action {
    Repaired,
    Dropped,
    /// Callers may be turned away for want of what the card no longer says.
    DroppedAuthentication,
    /// The card left something out, and hints that the default is wrong.
    Doubted,
}

impl Notes {
    pub fn repaired(&mut self, pointer: &str, how: &str) {
        self.add(Action::Repaired, pointer, how);
    }

    pub fn doubted(&mut self, pointer: &str, what: &str) {
        self.add(Action::Doubted, pointer, what);
    }

    pub fn dropped(&mut self, pointer: &str, why: &str) {
        self.dropped_value(pointer, &Node::from(""), why);
    }

    /// As [`Self::dropped`], for a value whose own keys may be about authentication.
    pub fn dropped_value(&mut self, pointer: &str, value: &Node, why: &str) {
        let is_authentication = is_about_authentication(pointer) || holds_authentication(value);
        let action =
            if is_authentication { Action::DroppedAuthentication } else { Action::Dropped };
        self.add(action, pointer, why);
    }

    fn add(&mut self, action: Action, pointer: &str, text: &str) {
        let count = match action {
            Action::Repaired | Action::Dropped => &mut self.routine,
            Action::DroppedAuthentication | Action::Doubted => &mut self.warnings,
        };
        *count += 1;
        if *count <= MOST_KEPT {
            self.kept.push((action, format!("{pointer}: {text}")));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Action, String)> {
        self.kept.iter()
    }

    /// How many more there were than [`Self::iter`] gives.
    pub fn omitted(&self) -> usize {
        self.routine + self.warnings - self.kept.len()
    }
}

fn holds_authentication(value: &Node) -> bool {
    let mut members = value.members().iter();
    members.any(|member| is_about_authentication(&member.key) || holds_authentication(&member.node))
        || value.items().iter().any(holds_authentication)
}

fn is_about_authentication(name: &str) -> bool {
    let name = folded(name);
    let is_author = |rest: &str| {
        rest.starts_with("or") && !rest[2..].starts_with("iz") && !rest[2..].starts_with("is")
    };
    name.split("auth").skip(1).any(|rest| !is_author(rest))
        || ["security", "credential", "apikey", "bearer", "accesstoken", "jwt", "oidc", "openid"]
            .iter()
            .any(|word| name.contains(word))
}
