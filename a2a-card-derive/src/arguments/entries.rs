//! Splits arguments into entries, and matches each with its key.

use a2a_card_core::naming::{folded, nearest};
use a2a_card_core::rules::catalog::{DUPLICATE_KEY, UNKNOWN_FIELD, WRONG_TYPE};
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

use super::key::{Grammar, Key, Usage};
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
        for mut part in split_at_commas(tokens) {
            // A `$meta:meta` fragment holds a whole entry.
            if let Some(fragment) = as_group(&part[0], Delimiter::None) {
                part.splice(..1, visible(fragment.stream()));
            }
            while let Some(next) = after_missing_comma(&part) {
                let message = "a comma is missing before this key";
                self.error(part[next].span(), &WRONG_TYPE, message, "separate entries with `,`");
                let rest = part.split_off(next);
                self.entry(std::mem::replace(&mut part, rest), &mut arguments);
            }
            self.entry(part, &mut arguments);
        }
        arguments
    }

    fn entry(&mut self, mut tokens: Vec<TokenTree>, arguments: &mut Arguments) {
        let grammar = arguments.grammar;
        let Some(TokenTree::Ident(ident)) = tokens.first() else {
            let message = format!("`{}` takes named keys", grammar.name);
            let first = grammar.keys.first();
            let help = first
                .map_or("remove this".into(), |key| format!("write `{}{}`", key.name, key.example));
            let extent = Extent::of(&tokens, Span::call_site());
            self.error(extent, &WRONG_TYPE, &message, &help);
            return arguments.entries.extend(first.map(|key| Entry {
                key,
                span: extent.0,
                rest: None,
            }));
        };
        let (name, span) = (ident.to_string(), ident.span());
        let Some(key) = grammar.keys.iter().find(|key| key.name == name) else {
            let meant = self.unknown_key(&name, span, grammar);
            return arguments.entries.extend(meant.map(|key| Entry { key, span, rest: None }));
        };
        let is_given = |entry: &Entry| entry.key.name == key.name && entry.rest.is_some();
        if key.usage != Usage::Repeated && arguments.entries.iter().any(is_given) {
            let message = format!("`{name}` is given twice");
            return self.error(span, &DUPLICATE_KEY, &message, "merge the two, or remove one");
        }
        tokens.remove(0);
        // Ahead of any placeholder for the same key.
        let index = arguments.entries.iter().position(|entry| entry.rest.is_none());
        let index = index.unwrap_or(arguments.entries.len());
        arguments.entries.insert(index, Entry { key, span, rest: Some(tokens) });
    }

    /// Reports the key, and gives the one it stands in for, which is then not missing too.
    fn unknown_key(&mut self, name: &str, span: Span, grammar: &Grammar) -> Option<&'static Key> {
        let message = format!("`{}` has no key {}", grammar.name, quoted(name));
        let spelling = folded(name);
        if let Some(refusal) =
            grammar.refusals.iter().find(|refusal| folded(refusal.name) == spelling)
        {
            self.error(span, refusal.rule, &format!("{message}: {}", refusal.reason), refusal.help);
            return refusal.replaces;
        }
        let names: Vec<_> = grammar.keys.iter().map(|key| key.name).collect();
        let json_names: Vec<_> = grammar.keys.iter().map(|key| key.json()).collect();
        let meant = nearest(name, &names).or_else(|| nearest(name, &json_names));
        let meant =
            grammar.keys.iter().find(|key| [Some(key.name), Some(key.json())].contains(&meant));
        let help = match meant {
            Some(key) => format!("write `{}{}`", key.name, key.example),
            None if names.is_empty() => "remove it".into(),
            None => format!("the keys are `{}`", names.join("`, `")),
        };
        self.error(span, &UNKNOWN_FIELD, &message, &help);
        meant
    }

    /// Reports an entry of the wrong form, unless it has been reported.
    pub(super) fn wrong_form(&mut self, entry: &Entry, takes: &str) {
        self.wrong_form_like(entry, takes, entry.key.example);
    }

    pub(super) fn wrong_form_like(&mut self, entry: &Entry, takes: &str, example: &str) {
        if let Some(rest) = &entry.rest {
            let extent = Extent::of(entry.assigned().unwrap_or(rest), entry.span);
            let name = entry.key.name;
            let help = format!("write `{name}{example}`");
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
