//! The check that a path in `skills(..)` leads to a skill.

use super::compiled::Skill;
use super::message::Message;
use crate::rules::catalog::NOT_A_SKILL;

/// What a listed handler's const means when no `#[skill]` defines it.
pub const NO_SKILL: Skill = Skill::BLANK;

/// What stands before a listed handler's name.
#[derive(Clone, Copy)]
pub enum Lookup {
    Here,
    /// Nothing, and the manifest's own block has a function of that name.
    Block,
    Module,
    Type,
}

#[track_caller]
pub const fn check_listed(skills: &[Skill], index: usize, handler: &str, lookup: Lookup) {
    if !skills[index].is_missing() {
        return;
    }
    let (place, help) = match lookup {
        Lookup::Here => (
            " in this module",
            "put `#[skill]` on it; if it has one, write the path where it is defined, such as \
             `module::handler` or `Type::method`, as `use` brings a handler without its skill",
        ),
        Lookup::Block => (
            " outside the manifest's block",
            "remove it from `skills(…)`: the manifest collects each `#[skill]` inside its block",
        ),
        Lookup::Module => (
            " that is visible in that module",
            "put `#[skill]` on it and make it `pub`; if the module only re-exports it, write the \
             path where it is defined; name a method as `Type::method`",
        ),
        Lookup::Type => (
            " that is visible on that type",
            "put `#[skill]` on that method, and make it `pub` if it is in another module; a \
             manifest on a trait impl keeps its skills to itself if it has `card = …`",
        ),
    };
    let mut message = Message::new();
    message.push("there is no `#[skill]` named ").quoted(handler).push(place);
    message.raise(&NOT_A_SKILL, help);
}
