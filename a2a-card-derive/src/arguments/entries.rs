//! Splits arguments into entries, and matches each with its key.

use a2a_card_core::rules::catalog::{DUPLICATE_KEY, WRONG_TYPE};
use proc_macro2::{Delimiter, Punct, Spacing, Span, TokenStream, TokenTree};

use super::key::{Form, Grammar, Key, Usage};
use super::reader::Reader;
use crate::source::{Extent, as_group, is_punct, is_word, split_at_commas, stream, visible};

/// What a flag takes, for messages.
pub(super) const FLAG: &str = "no value, or `= true` or `= false`";

/// One use of a key.
pub struct Entry {
    pub key: &'static Key,
    pub span: Span,
    /// What follows the key. `None` if a mistake was reported for it already.
    pub rest: Option<Vec<TokenTree>>,
}

impl Entry {
    /// The tokens after `=`.
    pub fn assigned(&self) -> Option<&[TokenTree]> {
        match self.rest.as_deref()? {
            [equals, value @ ..] if is_punct(equals, '=') && !value.is_empty() => Some(value),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        if self.rest.as_ref()?.is_empty() {
            return Some(true);
        }
        match visible(stream(self.assigned()?)).as_slice() {
            [word] if is_word(word, "true") => Some(true),
            [word] if is_word(word, "false") => Some(false),
            _ => None,
        }
    }

    /// The tokens in parentheses; none for a bare key.
    pub fn enclosed(&self) -> Option<TokenStream> {
        match self.rest.as_deref()? {
            [] => Some(TokenStream::new()),
            [group] => Some(as_group(group, Delimiter::Parenthesis)?.stream()),
            _ => None,
        }
    }
}

pub struct Arguments {
    pub grammar: &'static Grammar,
    pub entries: Vec<Entry>,
}

impl Arguments {
    pub fn get(&self, key: &Key) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key.name == key.name)
    }
}

impl Reader<'_> {
    pub fn arguments(&mut self, tokens: TokenStream, grammar: &'static Grammar) -> Arguments {
        let mut arguments = Arguments { grammar, entries: Vec::new() };
        let mut strays = Vec::new();
        for part in self.parts(tokens, grammar) {
            match grammar.key_of(&part) {
                Some(key) => self.entry(key, part, &mut arguments),
                None => strays.push(part),
            }
        }
        self.refuse_strays(&strays, &mut arguments);
        arguments
    }

    /// The tokens of each entry, as the author meant to part them.
    fn parts(&mut self, tokens: TokenStream, grammar: &Grammar) -> Vec<Vec<TokenTree>> {
        let mut parts: Vec<Vec<TokenTree>> = Vec::new();
        for mut part in split_at_commas(tokens) {
            // A `$meta:meta` fragment holds a whole entry.
            if let Some(fragment) = as_group(&part[0], Delimiter::None) {
                part.splice(..1, visible(fragment.stream()));
            }
            // `tags = "a", "b"` is one list without its brackets.
            if let ([TokenTree::Literal(_)], Some(list)) = (part.as_slice(), parts.last_mut())
                && matches!(list.last(), Some(TokenTree::Literal(_)))
                && grammar.key_of(list).is_some_and(|key| matches!(key.form, Form::List))
            {
                list.push(Punct::new(',', Spacing::Alone).into());
                list.append(&mut part);
                continue;
            }
            while let Some(end) = part.iter().skip(1).position(|token| is_punct(token, ';')) {
                let message = "entries are separated by commas";
                self.error(part[end + 1].span(), &WRONG_TYPE, message, "write `,` in place of `;`");
                let rest = part.split_off(end + 2);
                part.pop();
                parts.push(std::mem::replace(&mut part, rest));
            }
            while let Some(next) = after_missing_comma(&part) {
                let message = "a comma is missing before this key";
                self.error(part[next].span(), &WRONG_TYPE, message, "separate entries with `,`");
                let rest = part.split_off(next);
                parts.push(std::mem::replace(&mut part, rest));
            }
            parts.extend((!part.is_empty()).then_some(part));
        }
        parts
    }

    fn entry(&mut self, key: &'static Key, mut tokens: Vec<TokenTree>, arguments: &mut Arguments) {
        let (name, span) = (key.name, tokens[0].span());
        let is_given = |entry: &Entry| entry.key.name == key.name;
        if key.usage != Usage::Repeated && arguments.entries.iter().any(is_given) {
            let message = format!("`{name}` is given twice");
            return self.error(span, &DUPLICATE_KEY, &message, "merge the two, or remove one");
        }
        tokens.remove(0);
        arguments.entries.push(Entry { key, span, rest: Some(tokens) });
    }

    /// Reports an entry of the wrong form, unless it has been reported.
    pub(super) fn wrong_form(&mut self, entry: &Entry, takes: &str) {
        self.wrong_form_like(entry, takes, &entry.key.sample());
    }

    pub(super) fn wrong_form_like(&mut self, entry: &Entry, takes: &str, sample: &str) {
        if let Some(rest) = &entry.rest {
            let extent = Extent::of(entry.assigned().unwrap_or(rest), entry.span);
            let name = entry.key.name;
            let help = format!("write `{sample}`");
            self.error(extent, &WRONG_TYPE, &format!("`{name}` takes {takes}"), &help);
        }
    }
}

/// Where the next key starts in `a = "x" b = "y"`, `a(x) b` or `a b`.
fn after_missing_comma(tokens: &[TokenTree]) -> Option<usize> {
    use TokenTree::{Group, Ident, Literal};
    match tokens {
        [Ident(_), Ident(_), ..] => Some(1),
        [Ident(_), Group(_), Ident(_), ..] => Some(2),
        [Ident(_), equals, Literal(_) | Group(_), Ident(next), ..]
            if is_punct(equals, '=') && next != "as" =>
        {
            Some(3)
        }
        _ => None,
    }
}
