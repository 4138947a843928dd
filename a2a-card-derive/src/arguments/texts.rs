//! Texts and lists of them: literals, or expressions for const evaluation.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::catalog::WRONG_TYPE;
use proc_macro2::{Delimiter, Span, TokenTree};

use super::entries::Entry;
use super::expression::{Expression, Type};
use super::reader::Reader;
use crate::self_type::SelfType;
use crate::source::{
    Extent, as_group, is_punct, is_word, split_at_commas, stream, string_value, visible,
};

impl Reader<'_> {
    pub(super) fn literal(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        match tokens {
            [TokenTree::Literal(literal)] => {
                Some(self.node(literal.span(), Value::Text(string_value(literal)?)))
            }
            [fragment] => self.literal(&visible(as_group(fragment, Delimiter::None)?.stream())),
            _ => None,
        }
    }

    pub(super) fn text(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        self.literal(tokens).or_else(|| self.expression(tokens, Type::Text))
    }

    pub(super) fn list(&mut self, entry: &Entry) -> Node {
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
        let tokens = self.self_type.resolve(stream(tokens), &mut uses_self);
        if uses_self && matches!(self.self_type, SelfType::Generic) {
            self.generic_self(extent);
            return Some(self.placeholder(of_type));
        }
        let expression =
            Expression { tokens, extent, of_type, optional: false, checked: true, uses_self };
        Some(self.deferred(extent, expression))
    }

    pub(super) fn generic_self(&mut self, extent: Extent) {
        let message = "`Self` is generic here, but a card has one value";
        self.error(extent, &WRONG_TYPE, message, "use a free const, or name a concrete type");
    }

    /// `["a", "b"]`
    pub(super) fn literals(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        let (span, elements) = bracketed(tokens)?;
        let items = elements.iter().map(|element| self.literal(element)).collect::<Option<_>>()?;
        Some(self.node(span, Value::List(items)))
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
