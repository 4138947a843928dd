//! Turns entries into JSON values.

use a2a_card_core::json::{self, Member, Node, Place, Value};
use a2a_card_core::rules::catalog::{MISSING_FIELD, WRONG_TYPE};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote_spanned;

use super::entries::{Arguments, Entry};
use super::grammar::{Form, Key, OAUTH, Usage};
use super::{Expression, Reader, SelfType, Type};
use crate::errors::report;
use crate::source::{
    Extent, as_group, is_punct, is_word, refilled, split_at_commas, stream, string_value, visible,
};

/// serde_json reads 127 levels, and `params` sit four deep in the card.
const MAX_PARAMS_DEPTH: usize = 123;

impl Reader<'_> {
    /// The card's part of `arguments`, with `span` standing for the whole.
    pub fn object(&mut self, arguments: &Arguments, span: Span) -> Node {
        let mut members = Vec::new();
        for key in arguments.grammar.keys {
            if matches!(key.form, Form::Setting) || key.usage == Usage::Alternative {
                continue;
            }
            let node = match (key.usage, arguments.get(key.name)) {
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
            members.push(Member::new(key.json, node));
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
        let fallback = grammar.keys.iter().find(|key| is_alternative(key))?;
        let is_oauth = grammar.name == OAUTH.name;
        let noun = if is_oauth { "flow" } else { "kind" };

        let mut given = arguments.entries.iter().filter(|entry| is_alternative(entry.key));
        let chosen = if let Some(entry) = given.next() {
            Member::new(entry.key.json, self.value(entry))
        } else {
            let keys = grammar.keys.iter().filter(|key| is_alternative(key));
            let names: Vec<_> = keys.map(|key| format!("`{}(…)`", key.name)).collect();
            let message = format!("this `{}` has no {noun}", grammar.name);
            self.error(span, &MISSING_FIELD, &message, &format!("add one of {}", names.join(", ")));
            Member::new(fallback.json, self.placeholder(Type::Text))
        };
        for extra in given.filter(|entry| entry.rest.is_some()) {
            let help = format!("give each {noun} a `security_scheme(…)` of its own");
            self.error(extra.span, &WRONG_TYPE, &format!("a scheme has one {noun}"), &help);
        }
        if is_oauth {
            return Some(Member::new("flows", self.node(span, Value::Object(vec![chosen]))));
        }
        Some(chosen)
    }

    fn value(&mut self, entry: &Entry) -> Node {
        let assigned = entry.assigned();
        let (node, takes) = match entry.key.form {
            Form::Text => {
                (assigned.and_then(|value| self.text(value)), "a string or a const `&str`")
            }
            Form::Literal => (
                assigned.and_then(|value| self.literal(value)),
                "a string literal, as it decides the card's shape",
            ),
            Form::List => return self.list(entry),
            Form::Flag => (flag(entry).map(|flag| self.node(entry.span, Value::Bool(flag))), FLAG),
            Form::Params => {
                (assigned.and_then(|value| self.params(value)), "JSON in a string literal")
            }
            Form::Scopes => (
                self.named(entry, Self::text),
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
            self.wrong_form(entry, takes);
            self.placeholder(Type::Text)
        })
    }

    pub(super) fn literal(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        match tokens {
            [TokenTree::Literal(literal)] => {
                Some(self.node(literal.span(), Value::Text(string_value(literal)?)))
            }
            [fragment] => self.literal(&visible(as_group(fragment, Delimiter::None)?.stream())),
            _ => None,
        }
    }

    fn text(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        self.literal(tokens).or_else(|| self.expression(tokens, Type::Text))
    }

    fn list(&mut self, entry: &Entry) -> Node {
        let value = entry.assigned().unwrap_or_default();
        if let Some((span, elements)) = bracketed(value) {
            let mut items = Vec::new();
            for element in elements {
                items.push(self.text(&element).unwrap_or_else(|| {
                    let message = format!(
                        "an entry of `{}` must be a string or a const `&str`",
                        entry.key.name
                    );
                    let help = "put it in double quotes, with a comma between entries";
                    self.error(Extent::of(&element, span), &WRONG_TYPE, &message, help);
                    self.placeholder(Type::Text)
                }));
            }
            return self.node(span, Value::List(items));
        }
        self.expression(value, Type::List).unwrap_or_else(|| {
            // The user's own strings, in the right form.
            let written = entry.enclosed().unwrap_or_else(|| stream(value));
            let items: Vec<_> =
                split_at_commas(written).iter().filter_map(|item| self.literal(item)).collect();
            let items: Vec<_> =
                items.iter().filter_map(Node::text).map(|text| format!("{text:?}")).collect();
            let example = format!(
                " = [{}]",
                if items.is_empty() { "\"…\"".into() } else { items.join(", ") }
            );
            self.wrong_form_like(entry, "a list", &example);
            self.placeholder(Type::List)
        })
    }

    /// `None` unless `tokens` could be a const expression of this type.
    fn expression(&mut self, tokens: &[TokenTree], of_type: Type) -> Option<Node> {
        let is_plausible = match visible(stream(tokens)).as_slice() {
            [] | [TokenTree::Literal(_)] => false,
            [word] if is_word(word, "true") || is_word(word, "false") => false,
            [group] if as_group(group, Delimiter::Bracket).is_some() => false,
            // syn knows these only with its costly `full` feature; rustc will judge them.
            [first, _, ..] if ["if", "match", "const"].iter().any(|word| is_word(first, word)) => {
                true
            }
            [block] if as_group(block, Delimiter::Brace).is_some() => true,
            _ => syn::parse2::<syn::Expr>(stream(tokens)).is_ok(),
        };
        if !is_plausible {
            return None;
        }
        let extent = Extent::of(tokens, Span::call_site());
        let mut uses_self = false;
        let tokens = self.resolve_self(stream(tokens), &mut uses_self);
        if uses_self && matches!(self.self_type, SelfType::Generic) {
            self.generic_self(extent);
            return Some(self.placeholder(of_type));
        }
        let expression =
            Expression { tokens, extent, of_type, optional: false, checked: true, uses_self };
        Some(self.deferred(extent, expression))
    }

    /// Spells out `Self` where its type is known, and notes any `Self` that remains.
    pub(super) fn resolve_self(&self, tokens: TokenStream, remains: &mut bool) -> TokenStream {
        let mut resolved = TokenStream::new();
        for token in tokens {
            match (&token, self.self_type) {
                (TokenTree::Group(group), _) => {
                    let contents = self.resolve_self(group.stream(), remains);
                    resolved.extend([TokenTree::from(refilled(group, contents))]);
                }
                (_, SelfType::Known(known)) if is_word(&token, "Self") => {
                    // After `<`, as in `<Self as Trait>`, a type needs no brackets of its own.
                    let is_type = resolved
                        .clone()
                        .into_iter()
                        .last()
                        .is_some_and(|last| is_punct(&last, '<'));
                    resolved.extend(if is_type {
                        known.clone()
                    } else {
                        quote_spanned!(token.span()=> <#known>)
                    });
                }
                _ => {
                    *remains |= is_word(&token, "Self");
                    resolved.extend([token]);
                }
            }
        }
        resolved
    }

    pub(super) fn generic_self(&mut self, extent: Extent) {
        let message = "`Self` is generic here, but a card has one value";
        self.error(extent, &WRONG_TYPE, message, "use a free const, or name a concrete type");
    }

    fn params(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        let literal = self.literal(tokens)?;
        match json::parse(literal.text()?, MAX_PARAMS_DEPTH) {
            Ok(mut params) if params.is_object() => {
                move_to(&mut params, literal.place);
                return Some(params);
            }
            Ok(other) => {
                let message = format!("`params` must be a JSON object, not {}", other.type_name());
                self.error(
                    self.extent(literal.place),
                    &WRONG_TYPE,
                    &message,
                    "give each value a key",
                );
            }
            Err(mut finding) => {
                finding.message =
                    format!("`params`, at byte {}: {}", finding.place.start, finding.message);
                self.errors.push(report(self.extent(literal.place), &finding));
            }
        }
        Some(self.placeholder(Type::Text))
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
            Some(wrap("list", scopes))
        })?;
        Some(wrap("schemes", schemes))
    }

    /// `["a", "b"]`
    pub(super) fn literals(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        let (span, elements) = bracketed(tokens)?;
        let items = elements.iter().map(|element| self.literal(element)).collect::<Option<_>>()?;
        Some(self.node(span, Value::List(items)))
    }
}

pub(super) const FLAG: &str = "no value, or `= true` or `= false`";

pub(super) fn flag(entry: &Entry) -> Option<bool> {
    if entry.rest.as_ref()?.is_empty() {
        return Some(true);
    }
    match visible(stream(entry.assigned()?)).as_slice() {
        [word] if is_word(word, "true") => Some(true),
        [word] if is_word(word, "false") => Some(false),
        _ => None,
    }
}

/// The elements of `[…]` or `&[…]`.
fn bracketed(tokens: &[TokenTree]) -> Option<(Span, Vec<Vec<TokenTree>>)> {
    match tokens {
        [ampersand, list] if is_punct(ampersand, '&') => bracketed(std::slice::from_ref(list)),
        [TokenTree::Group(group)] => match group.delimiter() {
            Delimiter::Bracket => Some((group.span(), split_at_commas(group.stream()))),
            Delimiter::None => bracketed(&visible(group.stream())),
            _ => None,
        },
        _ => None,
    }
}

/// `{key: inner}`, or `{}` if `inner` is empty.
fn wrap(key: &str, inner: Node) -> Node {
    let place = inner.place;
    let members = if inner.is_default() { Vec::new() } else { vec![Member::new(key, inner)] };
    Node { place, value: Value::Object(members) }
}

/// Rust cannot underline part of a literal, so all of it stands for each value inside.
fn move_to(node: &mut Node, place: Place) {
    node.place = place;
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| move_to(item, place)),
        Value::Object(members) => {
            for member in members {
                member.place = place;
                move_to(&mut member.node, place);
            }
        }
        _ => {}
    }
}
