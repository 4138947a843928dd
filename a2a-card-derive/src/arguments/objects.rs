//! Turns a group of entries into a JSON object.

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::rules::catalog::{MISSING_FIELD, WRONG_TYPE};
use a2a_card_core::rules::v1_0::{self, DESCRIPTION, NAME};
use proc_macro2::{Span, TokenTree};

use super::computed::Wanted;
use super::entries::{Arguments, Entry, FLAG};
use super::key::{Choice, Form, Key, Usage};
use super::reader::{Reader, Type};
use super::texts::in_quotes;
use crate::docs::Summary;
use crate::source::{is_punct, split_at_commas};

impl Reader<'_> {
    /// The card's part of `arguments`, with `span` standing for the whole.
    pub fn object(&mut self, arguments: &Arguments, span: Span) -> Node {
        let mut members = Vec::new();
        for key in arguments.grammar.keys {
            if matches!(key.form, Form::Setting) || key.usage == Usage::Alternative {
                continue;
            }
            let node = match (key.usage, arguments.get(key)) {
                (Usage::Default(default), None) => self.default(key, default, span),
                (_, None) => continue,
                (Usage::Repeated, Some(first)) => {
                    let uses = arguments.entries.iter().filter(|entry| entry.key.name == key.name);
                    let items = uses.map(|entry| self.value(entry)).collect();
                    self.node(first.span, Value::List(items))
                }
                (_, Some(entry)) => self.value(entry),
            };
            if key.usage == Usage::Optional {
                match node.value {
                    Value::Deferred(index) => self.expressions[index].optional = true,
                    _ if node.is_default() => continue,
                    _ => {}
                }
            }
            members.push(Member::new(key.json(), node));
        }
        members.extend(self.alternative(arguments, span));
        self.node(span, Value::Object(members))
    }

    fn default(&mut self, key: &Key, default: &str, span: Span) -> Node {
        let text = self.node(span, Value::Text(default.into()));
        match key.form {
            Form::List => self.node(span, Value::List(vec![text])),
            Form::Scopes => self.node(span, Value::Object(Vec::new())),
            _ => text,
        }
    }

    /// The one kind of a scheme, or the one flow of `oauth2`.
    fn alternative(&mut self, arguments: &Arguments, span: Span) -> Option<Member> {
        let is_alternative = |key: &Key| key.usage == Usage::Alternative;
        let grammar = arguments.grammar;
        let Choice { noun, wrapper } = grammar.choice?;
        let fallback = grammar.keys.iter().find(|key| is_alternative(key))?;

        let mut given = arguments.entries.iter().filter(|entry| is_alternative(entry.key));
        let chosen = if let Some(entry) = given.next() {
            Member::new(entry.key.json(), self.value(entry))
        } else {
            let keys = grammar.keys.iter().filter(|key| is_alternative(key));
            let names: Vec<_> = keys.map(|key| format!("`{}(…)`", key.name)).collect();
            let message = format!("this `{}` has no {noun}", grammar.name);
            self.error(span, &MISSING_FIELD, &message, &format!("add one of {}", names.join(", ")));
            Member::new(fallback.json(), self.placeholder(Type::Text))
        };
        for extra in given.filter(|entry| entry.rest.is_some()) {
            let help = format!("give each {noun} a `security_scheme(…)` of its own");
            self.error(extra.span, &WRONG_TYPE, &format!("a scheme has one {noun}"), &help);
        }
        Some(match wrapper {
            Some(field) => Member::new(field.key, self.node(span, Value::Object(vec![chosen]))),
            None => chosen,
        })
    }

    fn value(&mut self, entry: &Entry) -> Node {
        let assigned = entry.assigned();
        let (node, takes) = match entry.key.form {
            Form::Text => {
                let wanted =
                    if entry.key.name.ends_with("url") { Wanted::Url } else { Wanted::Text };
                (assigned.and_then(|value| self.text(value, wanted)), "a string or a const `&str`")
            }
            Form::Literal => (
                assigned.and_then(|value| self.literal(value)),
                "a string literal, as it decides the card's shape",
            ),
            Form::List => return self.list(entry),
            Form::Flag => (entry.flag().map(|flag| self.node(entry.span, Value::Bool(flag))), FLAG),
            Form::Params => {
                (assigned.and_then(|value| self.params(value)), "JSON in a string literal")
            }
            Form::Scopes => (
                self.named(entry, |reader, value| reader.text(value, Wanted::Text)),
                "scope names as string literals, each with a description",
            ),
            Form::Requirement => {
                (self.requirement(entry), "scheme names and their scopes, as string literals")
            }
            Form::Group(grammar) => (
                entry.enclosed().map(|tokens| {
                    let arguments = self.arguments(tokens, grammar);
                    self.object(&arguments, entry.span)
                }),
                "its keys in parentheses",
            ),
            Form::Setting => (None, "no value"),
        };
        node.unwrap_or_else(|| {
            let is_text = matches!(entry.key.form, Form::Text | Form::Literal);
            match assigned.filter(|_| is_text).and_then(in_quotes) {
                Some(text) => {
                    self.wrong_form_like(entry, takes, &format!("{} = {text}", entry.key.name));
                }
                None => self.wrong_form(entry, takes),
            }
            self.placeholder(Type::Text)
        })
    }

    /// `("name" = value, …)` as an object.
    fn named(
        &mut self,
        entry: &Entry,
        read: fn(&mut Self, &[TokenTree]) -> Option<Node>,
    ) -> Option<Node> {
        let mut members = Vec::new();
        for pair in split_at_commas(entry.enclosed()?) {
            let (name, [equals, value @ ..]) = pair.split_at(1) else { return None };
            let name = self.literal(name).filter(|_| is_punct(equals, '='))?;
            members.push(Member {
                key: name.text()?.into(),
                place: name.place,
                node: read(self, value)?,
            });
        }
        Some(self.node(entry.span, Value::Object(members)))
    }

    fn requirement(&mut self, entry: &Entry) -> Option<Node> {
        // A bare `security` is more likely unfinished than a wish for anonymous access.
        entry.rest.as_ref()?.first()?;
        let schemes = self.named(entry, |reader, value| {
            let scopes = reader.literals(value)?;
            Some(wrap(v1_0::REQUIRED_SCOPES.key, scopes))
        })?;
        Some(wrap(v1_0::REQUIRED_SCHEMES.key, schemes))
    }

    /// Fills in `description` from the doc comment, unless it was given.
    pub fn describe(&mut self, object: &mut Node, noun: &str, summary: impl FnOnce() -> Summary) {
        if object.has(DESCRIPTION.key) {
            return;
        }
        let node = match summary() {
            Summary::Text(text, span) => self.node(span, Value::Text(text)),
            Summary::Computed(span) => {
                let message = "a computed `#[doc]` cannot be the `description`";
                let help = "give it as `description = …`, which takes any const `&str`";
                self.error(span, &MISSING_FIELD, message, help);
                self.placeholder(Type::Text)
            }
            Summary::Absent => {
                let message = format!("this {noun} has no `description`");
                let help =
                    "write a doc comment that says what it does, or add `description = \"…\"`";
                self.error(self.extent(object.place), &MISSING_FIELD, &message, help);
                self.placeholder(Type::Text)
            }
        };
        object.insert_after(NAME.key, Member::new(DESCRIPTION.key, node));
    }
}

/// `{key: inner}`, or `{}` if `inner` is empty.
fn wrap(key: &str, inner: Node) -> Node {
    let place = inner.place;
    let members = if inner.is_default() { Vec::new() } else { vec![Member::new(key, inner)] };
    Node { place, value: Value::Object(members) }
}
