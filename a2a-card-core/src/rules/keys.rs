//! Rules on which keys an object has.

use super::catalog::{
    ADVISED_FIELD, DEPRECATED_FLOW, MISSING_FIELD, MISSING_TAGS, Rule, UNKNOWN_FIELD,
};
use super::checker::Checker;
use super::finding::quoted;
use super::schema::{Field, Kind, Presence, Role, Shape};
use crate::json::{Member, Node, Place};
use crate::naming::{is_respelt, nearest};

/// The member that is `key`, or else one that spells it in another casing style.
#[inline]
pub(super) fn member_for<'a>(node: &'a Node, key: &str) -> Option<&'a Member> {
    let members = || node.members().iter().rev();
    members()
        .find(|member| member.key == key)
        .or_else(|| members().find(|member| is_respelt(&member.key, key)))
}

impl Checker<'_> {
    #[inline]
    pub(super) fn object(&mut self, node: &Node, shape: &Shape) {
        let mut missing = Vec::new();
        for field in shape.fields {
            if field.presence.is_expected() && !node.has(field.key) {
                missing.push(field);
            }
        }
        let mut binding = None;
        for member in node.members() {
            self.within(&member.key, &mut |checker| {
                let field = shape.field(&member.key).copied();
                let field = field.or_else(|| checker.stray(member, shape, &mut missing));
                if let Some(field) = field {
                    checker.deprecation(member, &field);
                    // Looked up once, however often the address is repeated.
                    let binding = match field.kind {
                        Kind::Endpoint(key) => {
                            *binding.get_or_insert_with(|| member_for(node, key))
                        }
                        _ => None,
                    };
                    checker.field(&member.node, &field, binding.map(|member| &member.node));
                }
            });
        }
        for field in missing {
            self.within(field.key, &mut |checker| {
                checker.report_with(checker.missing_rule(field), node.place, &|checker| {
                    let message = format!("this {} has no {}", shape.noun, checker.label(field));
                    (message, format!("add `{}`", checker.entry(field)))
                });
            });
        }
    }

    #[inline]
    pub(super) fn missing(&mut self, field: &Field, place: Place, problem: &str) {
        let message = format!("{} {problem}", self.label(field));
        let help = format!("write `{}`", self.entry(field));
        self.report(self.missing_rule(field), place, &message, &help);
    }

    #[inline]
    pub(super) fn is_advised(&self, field: &Field) -> bool {
        field.presence == Presence::Advised && !self.options.attributes
    }

    #[inline]
    fn missing_rule(&self, field: &Field) -> &'static Rule {
        match field.kind {
            _ if self.is_advised(field) => &ADVISED_FIELD,
            Kind::Tags => &MISSING_TAGS,
            _ => &MISSING_FIELD,
        }
    }

    #[inline]
    fn deprecation(&mut self, member: &Member, field: &Field) {
        if field.is_deprecated {
            let message = format!("the `{}` flow is deprecated", member.key);
            let help = "use `authorizationCode` with PKCE, or `deviceCode`";
            self.report(&DEPRECATED_FLOW, member.place, &message, help);
        }
    }

    /// Reports a key that is no field, and gives the field to check its value as, if any.
    /// A key that stands in for a missing field is one mistake, so it leaves `missing`.
    #[inline]
    fn stray(
        &mut self,
        member: &Member,
        shape: &Shape,
        missing: &mut Vec<&Field>,
    ) -> Option<Field> {
        if shape.role == Role::Open {
            return None;
        }
        let key = || quoted(&member.key);
        if let Some(stray) = shape.strays.iter().find(|stray| is_respelt(stray.key, &member.key)) {
            if !self.allows(stray.rule) {
                // The newer form of `null` or `false` would claim what the card does not.
                let is_empty = member.node.is_default();
                missing.retain(|field| is_empty || Some(field.key) != stray.replaces);
                let help = if is_empty { "remove it: it says nothing" } else { stray.help };
                self.report(
                    stray.rule,
                    member.place,
                    &format!("{} {}", key(), stray.problem),
                    help,
                );
            }
            #[cfg(feature = "v0-3")]
            if self.allows(stray.rule) {
                return super::v0_3::older_field(stray);
            }
            return None;
        }
        let meant = nearest(&member.key, &shape.keys()).and_then(|key| shape.field(key));
        let help = || match meant {
            Some(meant) => format!("rename it to `{}`", meant.key),
            None if shape.role == Role::Mcp => "remove it, or move it into `_meta`".into(),
            None => "remove it, or move it into an extension's `params`".into(),
        };
        let replaced =
            missing.iter().position(|field| meant.is_some_and(|meant| meant.key == field.key));
        match replaced.map(|index| missing.remove(index)) {
            Some(field) if !self.is_advised(field) && !self.allows(self.missing_rule(field)) => {
                let message = format!("this {} has {} but no `{}`", shape.noun, key(), field.key);
                self.report(self.missing_rule(field), member.place, &message, &help());
            }
            _ => {
                self.report_with(&UNKNOWN_FIELD, member.place, &|_| {
                    (format!("{} is no field of this {}", key(), shape.noun), help())
                });
            }
        }
        // A value of another type, or beside a required field, is more likely the author's own data.
        let is_spare = |field: &Field| field.presence.is_expected() && replaced.is_none();
        meant.copied().filter(|field| {
            field.kind.fits(&member.node.value)
                && (is_respelt(field.key, &member.key) || !is_spare(field))
        })
    }
}
