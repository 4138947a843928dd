//! Reads a value that is not a literal, and refuses one that const evaluation cannot take.

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::{NOT_CONST, WRONG_TYPE};
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::expression::{Expression, Type};
use super::reader::Reader;
use super::run_time::{RunTime, unset_variable};
use crate::errors::check_at;
use crate::self_type::SelfType;
use crate::source::{Extent, as_group, is_punct, is_word, split_at_commas, stream, visible};

const MOVE_THE_CARD: &str =
    "write the production URL here, and move the card at run time with `CARD.at(base_url)`";

/// What a key wants of its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Text,
    Url,
    List,
}

impl Reader<'_> {
    /// `None` unless `tokens` are an expression. `words` stands for the bare words around it.
    pub(super) fn computed(
        &mut self,
        tokens: &[TokenTree],
        wanted: Wanted,
        words: Option<Span>,
    ) -> Option<Node> {
        let of_type = if wanted == Wanted::List { Type::List } else { Type::Text };
        let written = visible(stream(tokens));
        let extent = Extent::of(tokens, Span::call_site());
        if let Some(part) = self.run_time_part(&written) {
            self.not_const(extent, &part, wanted);
            return Some(self.placeholder(of_type));
        }
        if let Some(name) = unset_variable(&written) {
            self.not_set(extent, &name, wanted);
            return Some(self.placeholder(of_type));
        }
        let is_unquoted = |word: &Ident| self.site().is_some_and(|site| !site.may_be_const(word));
        if !is_plausible(tokens, &written, wanted) || bare_word(&written).is_some_and(is_unquoted) {
            return None;
        }
        let mut uses_self = false;
        let tokens = self.self_type.resolve(stream(tokens), &mut uses_self);
        if uses_self && matches!(self.self_type, SelfType::Generic) {
            self.generic_self(extent);
            return Some(self.placeholder(of_type));
        }
        let word = bare_word(&written).filter(|_| self.site().is_some());
        let is_inline = uses_self || word.is_some();
        let tokens = match word {
            Some(word) => self.looked_up(word, wanted, words),
            None => self.typed(tokens, &written, wanted),
        };
        let expression =
            Expression { tokens, extent, of_type, optional: false, checked: true, is_inline };
        Some(self.deferred(extent, expression))
    }

    fn run_time_part(&self, written: &[TokenTree]) -> Option<RunTime> {
        if let Some(part) = RunTime::within(written) {
            let is_own = self.site().is_some_and(|site| site.may_redefine(&part.name));
            return (!is_own).then_some(part);
        }
        let borrows = written.iter().take_while(|token| is_punct(token, '&')).count();
        let [TokenTree::Ident(function), arguments, ..] = &written[borrows..] else { return None };
        as_group(arguments, Delimiter::Parenthesis)?;
        self.site()?.has_run_time_function(function).then(|| RunTime::call(function))
    }

    fn not_const(&mut self, extent: Extent, part: &RunTime, wanted: Wanted) {
        let message = format!(
            "`{}` needs a running program, but the card is made at compile time",
            part.shown
        );
        let otherwise = match wanted {
            Wanted::Url => MOVE_THE_CARD,
            Wanted::Text => {
                "write a string literal or a const `&str`; at run time, edit `CARD.model()`"
            }
            Wanted::List => {
                "write `[\"…\"]` or a const `&[&str]`; at run time, edit `CARD.model()`"
            }
        };
        let help = match &part.fix {
            Some(fix) if wanted == Wanted::Url && fix.starts_with("remove") => fix,
            Some(fix) if wanted != Wanted::Url => fix,
            _ => otherwise,
        };
        self.error(extent, &NOT_CONST, &message, help);
    }

    /// rustc's own error would advise `env::var`, which a card cannot use.
    fn not_set(&mut self, extent: Extent, name: &str, wanted: Wanted) {
        let message = format!("the variable {} is not set at compile time", quoted(name));
        let otherwise = if wanted == Wanted::Url { MOVE_THE_CARD } else { "write the value here" };
        self.error(extent, &NOT_CONST, &message, &format!("set it for the build, or {otherwise}"));
    }

    /// Has a word that names nothing refused in our words: the module's own items, which the
    /// glob brings, shadow its stand-in.
    fn looked_up(&self, word: &Ident, wanted: Wanted, words: Option<Span>) -> TokenStream {
        let root = &self.root;
        let method = if wanted == Wanted::List { "words" } else { "word" };
        let method = Ident::new(method, words.unwrap_or(word.span()));
        let mut stand_in = word.clone();
        stand_in.set_span(Span::call_site());
        quote!({
            use #root::__private::NO_SKILL as #stand_in;
            { use self::*; #root::__private::Value(#word).#method() }
        })
    }

    /// Has a path or a call of the wrong type refused in our words. Any other expression may
    /// need the expected type, as when its branches are arrays of different lengths.
    fn typed(&self, tokens: TokenStream, written: &[TokenTree], wanted: Wanted) -> TokenStream {
        let extent = Extent::of(written, Span::call_site());
        let is_name = |token: &&TokenTree| matches!(token, TokenTree::Ident(_));
        let is_simple = |token: &TokenTree| match token {
            TokenTree::Punct(punct) => ":.<>".contains(punct.as_char()),
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Parenthesis
                    && (wanted != Wanted::List || group.stream().is_empty())
            }
            _ => true,
        };
        let is_path_or_call =
            written[usize::from(is_punct(&written[0], '&'))..].iter().all(is_simple);
        let Some(name) = written.iter().rfind(is_name).filter(|_| is_path_or_call) else {
            // Each use of the value then fails alike, and rustc merges the errors.
            return match wanted {
                _ if is_text_macro(written) => tokens,
                Wanted::List => {
                    quote!(::core::convert::identity::<&[&::core::primitive::str]>(#tokens))
                }
                _ => quote!(::core::convert::identity::<&::core::primitive::str>(#tokens)),
            };
        };
        let method = match wanted {
            Wanted::Text => "text",
            Wanted::Url => "url",
            Wanted::List => "list",
        };
        let (root, method) = (&self.root, Ident::new(method, name.span()));
        let value = check_at(extent, &quote!(#root::__private::Value), &tokens);
        quote!(#value.#method())
    }

    pub(super) fn generic_self(&mut self, extent: Extent) {
        let message = "`Self` is generic here, but a card has one value";
        self.error(extent, &WRONG_TYPE, message, "use a free const, or name a concrete type");
    }
}

fn is_text_macro(tokens: &[TokenTree]) -> bool {
    let [name, bang, TokenTree::Group(_)] = tokens else { return false };
    is_punct(bang, '!')
        && ["concat", "env", "include_str", "stringify"].iter().any(|own| is_word(name, own))
}

/// A lone word that is not spelt as a const is.
pub(super) fn bare_word(tokens: &[TokenTree]) -> Option<&Ident> {
    match tokens {
        [TokenTree::Ident(word)] if word.to_string().contains(char::is_lowercase) => Some(word),
        _ => None,
    }
}

/// Whether `tokens` could be a const expression of the wanted type.
fn is_plausible(tokens: &[TokenTree], written: &[TokenTree], wanted: Wanted) -> bool {
    match written {
        [] | [TokenTree::Literal(_)] => false,
        _ if is_text_macro(written) => wanted != Wanted::List,
        [name, bang, _] if is_word(name, "include_bytes") && is_punct(bang, '!') => false,
        [word]
            if ["true", "false", "self", "Self", "super", "crate"]
                .iter()
                .any(|own| is_word(word, own)) =>
        {
            false
        }
        [TokenTree::Group(group)] => {
            // A tuple or a set of strings, as other languages write a list.
            let parts = split_at_commas(group.stream());
            let has_text =
                matches!(parts.first().map(Vec::as_slice), Some([TokenTree::Literal(_)]));
            group.delimiter() != Delimiter::Bracket
                && !parts.is_empty()
                && !(has_text && (parts.len() > 1 || wanted == Wanted::List))
                && (group.delimiter() == Delimiter::Brace || parts.len() == 1)
        }
        [ampersand, list]
            if is_punct(ampersand, '&') && as_group(list, Delimiter::Bracket).is_some() =>
        {
            false
        }
        // No card has an optional value, and no instance exists yet.
        [first, _, ..] if is_word(first, "Some") => false,
        [first, dot, ..] if is_word(first, "self") && is_punct(dot, '.') => false,
        // syn knows these only with its costly `full` feature; rustc will judge them.
        [first, _, ..] if ["if", "match", "const"].iter().any(|word| is_word(first, word)) => true,
        // No operator gives a text: this is `text/plain` or `real-time` without its quotes.
        _ => !matches!(syn::parse2::<syn::Expr>(stream(tokens)), Err(_) | Ok(syn::Expr::Binary(_))),
    }
}
