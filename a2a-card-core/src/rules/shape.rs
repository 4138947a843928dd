//! Walks a document beside its schema, checking each value's type.

use super::catalog::{ADVISED_FIELD, LEGACY_FIELD, WRONG_TYPE};
use super::checker::{Checker, Deferral};
use super::essential::{Check, is_blank};
use super::schema::{Field, Kind, Presence, Role, Shape};
use super::{urls, v1_0};
use crate::json::{Node, Value};
use crate::naming::nearest;

impl Checker<'_> {
    /// Checks the value of `field`. An address comes with its interface's `binding`.
    #[inline]
    pub(super) fn field(&mut self, node: &Node, field: &Field, binding: Option<&Node>) {
        let is_required = matches!(field.presence, Presence::Required | Presence::Advised);
        let check = match field.kind {
            Kind::Tags => Some(Check::Tags),
            Kind::SkillId => Some(Check::SkillId),
            Kind::Endpoint(_) => Some(urls::address_check(binding, node)),
            Kind::Url => Some(if is_required { Check::Url } else { Check::OptionalUrl }),
            Kind::IconUrl => Some(Check::IconUrl),
            _ if !is_required => None,
            Kind::List(_) => Some(Check::RequiredList),
            kind if kind.is_text() => Some(Check::RequiredText),
            _ => None,
        };
        match (&node.value, check) {
            (Value::Null, _)
                if field.presence.is_expected()
                    && (self.is_proto_json() || !self.is_advised(field)) =>
            {
                self.missing(field, node.place, "is null");
            }
            (Value::Text(text), _) if self.is_advised(field) && is_blank(text) => {
                self.missing(field, node.place, "is blank");
            }
            (Value::Null, _) if self.is_proto_json() => {}
            (&Value::Deferred(expression), Some(check)) => self.defer(expression, check, field),
            (Value::List(items), Some(check @ (Check::Tags | Check::RequiredList)))
                if items.is_empty() =>
            {
                self.empty_list(check, node, field);
            }
            (Value::Text(text), Some(check))
                if !matches!(check, Check::Tags | Check::RequiredList) =>
            {
                self.checked_text(text, node, field, check);
            }
            _ => self.value(node, field.kind, field, true),
        }
    }

    /// The proto wants an entry in a required list, but the 0.3 schema does not.
    #[inline]
    fn empty_list(&mut self, check: Check, node: &Node, field: &Field) {
        let message = format!("{} is empty", self.label(field));
        match check.empty_list() {
            fault if self.is_proto_json() => self.fault(fault, node, field),
            Some(fault) if check == Check::Tags => {
                self.warn(fault.rule, node.place, &message, fault.help)
            }
            _ => self.report(
                &ADVISED_FIELD,
                node.place,
                &message,
                "add an entry, as A2A 1.0 requires",
            ),
        }
    }

    #[inline]
    pub(super) fn defer(&mut self, expression: usize, check: Check, field: &Field) {
        let label = self.label(field);
        self.verdict.deferrals.push(Deferral { expression, check, label });
    }

    /// `is_whole` tells a field's own value from one inside its list or map.
    #[inline]
    fn value(&mut self, node: &Node, kind: Kind, field: &Field, is_whole: bool) {
        match (kind, &node.value) {
            (_, Value::Deferred(_))
            | (Kind::Bool, Value::Bool(_))
            | (Kind::Struct, Value::Object(_)) => {}
            (Kind::Count, Value::Number(digits)) if digits.parse().is_ok_and(is_count) => {}
            (Kind::Tags, Value::List(tags)) => {
                self.each(tags, &mut |checker, tag| checker.value(tag, Kind::Text, field, false));
                self.tags(tags, field);
            }
            (Kind::List(kind), Value::List(items)) => {
                self.each(items, &mut |checker, item| checker.value(item, *kind, field, false));
            }
            (Kind::Map(kind), Value::Object(members)) => {
                for member in members {
                    self.within(&member.key, &mut |checker| {
                        checker.value(&member.node, *kind, field, false);
                    });
                }
            }
            (Kind::Object(shape), Value::Object(_)) => {
                if !self.legacy_requirement(node, shape) {
                    self.object(node, shape);
                }
            }
            (Kind::OneOf(shape), Value::Object(_)) => self.one_of(node, shape),
            (Kind::Tagged(shape), Value::Object(_)) => self.tagged(node, shape),
            (_, Value::Text(text)) if kind.is_text() => {
                self.text(text, node, kind, field);
            }
            (Kind::List(kind), value) if self.allows(&WRONG_TYPE) && kind.fits(value) => {
                self.value(node, *kind, field, false);
            }
            _ => {
                self.report_with(&WRONG_TYPE, node.place, &|checker| {
                    let label = checker.label(field);
                    let subject = if is_whole { label } else { format!("an entry of {label}") };
                    let (expected, found) = (expected_type(kind), node.type_name());
                    let help = format!("write it like `{}`", checker.entry(field));
                    (format!("{subject} must be {expected}, not {found}"), help)
                });
            }
        }
    }

    /// Reports `{"oauth": ["read"]}`, which Python's resolver reads as no requirement at all.
    #[inline]
    fn legacy_requirement(&mut self, node: &Node, shape: &Shape) -> bool {
        let is_legacy = shape.role == Role::Requirement
            && !node.has("schemes")
            && node.members().iter().any(|member| matches!(member.node.value, Value::List(_)));
        if is_legacy {
            let help = r#"write `{"schemes": {"NAME": {"list": ["SCOPE"]}}}`"#;
            self.report(&LEGACY_FIELD, node.place, "this requirement has the 0.3 shape", help);
        }
        is_legacy
    }

    #[inline]
    fn one_of(&mut self, node: &Node, shape: &Shape) {
        let is_set = |key| node.get(key).is_some_and(|value| !matches!(value.value, Value::Null));
        let chosen = shape.fields.iter().filter(|field| is_set(field.key)).count();
        let is_scheme = shape.role == Role::Scheme;
        if let Some(kind) = node.get("type").filter(|_| is_scheme && chosen == 0) {
            let wrapper = v1_0::SCHEME_WRAPPERS.iter().find(|(old, _)| kind.text() == Some(old));
            let wrapper = wrapper.map_or("httpAuthSecurityScheme", |(_, wrapper)| wrapper);
            let help = format!("drop `type` and wrap the rest: `{{\"{wrapper}\": {{…}}}}`");
            #[cfg(feature = "v0-3")]
            if self.allows(&LEGACY_FIELD) {
                self.tagged(node, &super::v0_3::SCHEME);
            }
            return self.report(&LEGACY_FIELD, node.place, "this scheme has the 0.3 shape", &help);
        }
        if chosen == 0 {
            let message = format!("this {} is of no known kind", shape.noun);
            let help = format!("give it one of `{}`", shape.keys().join("`, `"));
            self.report(&WRONG_TYPE, node.place, &message, &help);
            return self.under_misspelt_keys(node, shape);
        }
        if chosen > 1 {
            let (rule, what) =
                if is_scheme { (&WRONG_TYPE, "kinds") } else { (&LEGACY_FIELD, "flows") };
            let message = format!("this scheme has {chosen} {what}, and A2A 1.0 allows one");
            self.report(rule, node.place, &message, "declare one scheme for each");
        }
        self.object(node, shape);
    }

    #[inline]
    fn under_misspelt_keys(&mut self, node: &Node, shape: &Shape) {
        for member in node.members() {
            let meant = nearest(&member.key, &shape.keys()).and_then(|key| shape.field(key));
            if let Some(field) = meant.filter(|field| field.kind.fits(&member.node.value)) {
                self.within(&member.key, &mut |checker| checker.field(&member.node, field, None));
            }
        }
    }

    #[inline]
    fn tagged(&mut self, node: &Node, shape: &Shape) {
        match node.text_at("type").and_then(|tag| shape.field(tag)) {
            Some(Field { kind: Kind::Object(variant), .. }) => self.object(node, variant),
            _ => {
                let message = format!("this {} has no known `type`", shape.noun);
                let help = format!("set `type` to one of `{}`", shape.keys().join("`, `"));
                self.report(&WRONG_TYPE, node.get("type").unwrap_or(node).place, &message, &help);
            }
        }
    }
}

#[inline]
fn is_count(number: f64) -> bool {
    number >= 0.0 && number.fract() == 0.0
}

#[inline]
fn expected_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "a boolean",
        Kind::Count => "a whole number from 0 up",
        Kind::Tags | Kind::List(_) => "a list",
        Kind::Struct | Kind::Map(_) | Kind::Object(_) | Kind::OneOf(_) | Kind::Tagged(_) => {
            "an object"
        }
        _ => "a string",
    }
}
