//! Rules on which keys an object has.

use super::catalog::{DEPRECATED_FLOW, MISSING_FIELD, MISSING_TAGS, Rule, UNKNOWN_FIELD};
use super::checker::Checker;
use super::finding::quoted;
use super::schema::{Field, Kind, Presence, Role, Shape};
use crate::json::{Member, Node, Place};
use crate::naming::{folded, nearest};

impl Checker<'_> {
    pub(super) fn object(&mut self, node: &Node, shape: &Shape) {
        let mut missing = Vec::new();
        for field in shape.fields {
            if field.presence == Presence::Required && !node.has(field.key) {
                missing.push(field);
            }
        }
        for member in node.members() {
            self.within(&member.key, &mut |checker| match shape.field(&member.key) {
                Some(field) => {
                    checker.deprecation(member, field);
                    checker.field(&member.node, field, node);
                }
                None => checker.stray(member, shape, &mut missing),
            });
        }
        for field in missing {
            let message = format!("this {} has no {}", shape.noun, self.label(field));
            let help = format!("add `{}`", self.entry(field));
            self.within(field.key, &mut |checker| {
                checker.report(missing_rule(field), node.place, &message, &help);
            });
        }
    }

    pub(super) fn missing(&mut self, field: &Field, place: Place, problem: &str) {
        let message = format!("{} {problem}", self.label(field));
        let help = format!("write `{}`", self.entry(field));
        self.report(missing_rule(field), place, &message, &help);
    }

    fn deprecation(&mut self, member: &Member, field: &Field) {
        if field.is_deprecated {
            let message = format!("the `{}` flow is deprecated", member.key);
            let help = "use `authorizationCode` with PKCE, or `deviceCode`";
            self.report(&DEPRECATED_FLOW, member.place, &message, help);
        }
    }

    /// A key that stands in for a missing field is one mistake, so it leaves `missing`.
    fn stray(&mut self, member: &Member, shape: &Shape, missing: &mut Vec<&Field>) {
        let key = quoted(&member.key);
        let spelling = folded(&member.key);
        if let Some(stray) = shape.strays.iter().find(|stray| folded(stray.key) == spelling) {
            if !stray.rule.is_allowed_by(&self.options.allow) {
                missing.retain(|field| Some(field.key) != stray.replaces);
            }
            let message = format!("{key} {}", stray.problem);
            return self.report(stray.rule, member.place, &message, stray.help);
        }
        let meant = nearest(&member.key, &shape.keys());
        let help = match meant {
            Some(meant) => format!("rename it to `{meant}`"),
            None if shape.role == Role::Mcp => "remove it, or move it into `_meta`".into(),
            None => "remove it, or move it into an extension's `params`".into(),
        };
        if let Some(index) = missing.iter().position(|field| Some(field.key) == meant) {
            let field = missing.remove(index);
            let message = format!("this {} has {key} but no `{}`", shape.noun, field.key);
            self.report(missing_rule(field), member.place, &message, &help);
        } else {
            let message = format!("{key} is no field of this {}", shape.noun);
            self.report(&UNKNOWN_FIELD, member.place, &message, &help);
        }
    }
}

fn missing_rule(field: &Field) -> &'static Rule {
    if matches!(field.kind, Kind::Tags) { &MISSING_TAGS } else { &MISSING_FIELD }
}
