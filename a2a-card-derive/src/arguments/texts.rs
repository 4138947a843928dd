//! Texts and lists of them: literals, or expressions for const evaluation.

use a2a_card_core::json::{Node, Value};
use a2a_card_core::rules::catalog::WRONG_TYPE;
use proc_macro2::{Delimiter, Span, TokenTree};

use super::computed::{Wanted, bare_word};
use super::entries::Entry;
use super::reader::{Reader, Type};
use crate::source::{Extent, as_group, is_punct, split_at_commas, stream, string_value, visible};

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

    pub(super) fn text(&mut self, tokens: &[TokenTree], wanted: Wanted) -> Option<Node> {
        self.literal(tokens).or_else(|| self.computed(tokens, wanted))
    }

    pub(super) fn list(&mut self, entry: &Entry) -> Node {
        let value = entry.assigned().unwrap_or_default();
        if let Some((span, elements)) = bracketed(value) {
            return self.elements(entry, span, &elements);
        }
        self.computed(value, Wanted::List).unwrap_or_else(|| {
            let written = match (entry.enclosed(), value) {
                (Some(enclosed), _) => enclosed,
                (None, [TokenTree::Group(group)]) => group.stream(),
                (None, _) => stream(value),
            };
            let items: Vec<_> =
                split_at_commas(written).iter().filter_map(|item| in_quotes(item)).collect();
            let example = format!(
                "{} = [{}]",
                entry.key.name,
                if items.is_empty() { "\"…\"".into() } else { items.join(", ") }
            );
            self.wrong_form_like(entry, "a list", &example);
            self.placeholder(Type::List)
        })
    }

    /// A slip that each entry repeats is one mistake, so only the first entry's is reported.
    fn elements(&mut self, entry: &Entry, span: Span, elements: &[Vec<TokenTree>]) -> Node {
        let earlier = self.mistakes.len();
        let mut items = Vec::new();
        for element in elements {
            let item = self.text(element, Wanted::Text);
            items.push(item.unwrap_or_else(|| {
                let message =
                    format!("an entry of `{}` must be a string or a const `&str`", entry.key.name);
                let mended: Option<Vec<_>> = elements.iter().map(|item| in_quotes(item)).collect();
                let help = match mended {
                    Some(items) => format!("put words in double quotes: `[{}]`", items.join(", ")),
                    None => "put it in double quotes, with a comma between entries".into(),
                };
                self.error(Extent::of(element, span), &WRONG_TYPE, &message, &help);
                self.placeholder(Type::Text)
            }));
        }
        self.mistakes.truncate(earlier + 1);
        if self.mistakes.len() > earlier {
            for (item, element) in items.iter_mut().zip(elements) {
                if bare_word(element).is_some() {
                    *item = self.placeholder(Type::Text);
                }
            }
        }
        self.node(span, Value::List(items))
    }

    /// `["a", "b"]`
    pub(super) fn literals(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        let (span, elements) = bracketed(tokens)?;
        let items = elements.iter().map(|element| self.literal(element)).collect::<Option<_>>()?;
        Some(self.node(span, Value::List(items)))
    }
}

/// The author's own string, or words such as `text/plain`, as a string literal.
pub(super) fn in_quotes(item: &[TokenTree]) -> Option<String> {
    if let [TokenTree::Literal(literal)] = item {
        return Some(format!("{:?}", string_value(literal)?));
    }
    bare_word(item.get(..1)?)?;
    let is_part = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(_) => index % 2 == 0,
        _ => index % 2 == 1 && "-/+".chars().any(|mark| is_punct(token, mark)),
    };
    let text = || item.iter().map(ToString::to_string).collect::<String>();
    item.iter().enumerate().all(is_part).then(|| format!("{:?}", text()))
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
