//! Reads a value that is not a literal.
//!
//! Any name may be the author's own const, macro or const method, so only tokens that no
//! definition could make right are refused here.

use a2a_card_core::json::Node;
use a2a_card_core::rules::catalog::{NOT_CONST, WRONG_TYPE};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::reader::{Expression, Reader, Type};
use crate::errors::check_at;
use crate::item::SelfType;
use crate::source::{
    Extent, as_group, is_punct, is_word, located, mentions, refilled, split_at_commas, stream,
    visible,
};

/// What a key wants of its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Text,
    Url,
    List,
}

impl Reader<'_> {
    /// `None` unless `tokens` are an expression.
    pub(super) fn computed(&mut self, tokens: &[TokenTree], wanted: Wanted) -> Option<Node> {
        let of_type = if wanted == Wanted::List { Type::List } else { Type::Text };
        let written = visible(stream(tokens));
        let extent = Extent::of(tokens, Span::call_site());
        if matches!(&written[..], [TokenTree::Literal(_), plus, _, ..] if is_punct(plus, '+')) {
            let message = "`+` needs a running program, but the card is made at compile time";
            let help = "join literals with `concat!(…)`, which also takes `env!(…)`";
            self.error(extent, &NOT_CONST, message, help);
            return Some(self.placeholder(of_type));
        }
        if !is_plausible(tokens, &written, wanted) {
            return None;
        }
        let Some((tokens, uses_self)) = self.without_self(tokens, extent) else {
            return Some(self.placeholder(of_type));
        };
        let tokens = self.typed(tokens, &written, wanted);
        let expression =
            Expression { tokens, extent, of_type, optional: false, checked: true, uses_self };
        Some(self.deferred(extent, expression))
    }

    /// Gives a value its type in one way wherever it is used, so that rustc merges its errors.
    fn typed(&self, tokens: TokenStream, written: &[TokenTree], wanted: Wanted) -> TokenStream {
        let (root, text) = (&self.root, quote!(&::core::primitive::str));
        let (check, of_type) = match wanted {
            Wanted::Text => (quote!(text), text),
            Wanted::Url => (quote!(url), text),
            Wanted::List => (quote!(list), quote!(&[#text])),
        };
        let extent = Extent::of(written, Span::call_site());
        let check = located(quote!(#root::__private::Wanted::#check), extent.0);
        let is_path = || syn::parse2::<syn::ExprPath>(stream(written)).is_ok();
        match written {
            // The pattern sees through any references to the array or the slice.
            _ if wanted == Wanted::List && is_path() => {
                let list = check_at(extent, &check, &quote_spanned!(extent.0=> &#tokens));
                let all = Ident::new("all_of_the_list", Span::mixed_site());
                quote!(({ let [#all @ ..] = #list; #all }))
            }
            // These have a type of their own, so a wrong one can be refused in our words.
            [TokenTree::Ident(_)] | [TokenTree::Literal(_), ..] if wanted != Wanted::List => {
                check_at(extent, &check, &tokens)
            }
            // This is a text already, and an inline const for each would double its cost.
            [name, bang, _]
                if is_word(name, "concat") && is_punct(bang, '!') && wanted != Wanted::List =>
            {
                tokens
            }
            // Any other may need the expected type. A call would end the life of its temporaries.
            _ => quote!(const { #root::__private::Typed::<#of_type> { value: #tokens } }.value),
        }
    }

    /// `tokens` with `Self` spelt out where its type is known, and whether any `Self` remains.
    pub(super) fn without_self(
        &mut self,
        tokens: &[TokenTree],
        extent: Extent,
    ) -> Option<(TokenStream, bool)> {
        match self.self_type {
            SelfType::Known(known) => Some((spell_self(stream(tokens), known), false)),
            SelfType::Generic if mentions(tokens, "Self") => {
                let message = "`Self` is generic here, but a card has one value";
                self.error(
                    extent,
                    &WRONG_TYPE,
                    message,
                    "use a free const, or name a concrete type",
                );
                None
            }
            _ => Some((stream(tokens), mentions(tokens, "Self"))),
        }
    }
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
    let is_any = |token, words: &[&str]| words.iter().any(|word| is_word(token, word));
    match written {
        [] | [TokenTree::Literal(_)] => false,
        [word] if is_any(word, &["true", "false", "self", "Self", "super", "crate"]) => false,
        [TokenTree::Group(group)] if group.delimiter() != Delimiter::Bracket => {
            match &split_at_commas(group.stream())[..] {
                [] => false,
                // A tuple or a set of strings, as other languages write a list.
                [first, others @ ..] if matches!(first[..], [TokenTree::Literal(_)]) => {
                    others.is_empty() && wanted != Wanted::List
                }
                _ => true,
            }
        }
        [TokenTree::Group(_)] => false,
        [and, list] if is_punct(and, '&') && as_group(list, Delimiter::Bracket).is_some() => false,
        // No instance exists yet.
        [first, dot, ..] if is_word(first, "self") && is_punct(dot, '.') => false,
        // syn knows these only with its costly `full` feature; rustc will judge them.
        [first, _, ..] if is_any(first, &["if", "match", "const"]) => true,
        // No operator gives a text: this is `text/plain` or `real-time` without its quotes.
        _ => !matches!(syn::parse2::<syn::Expr>(stream(tokens)), Err(_) | Ok(syn::Expr::Binary(_))),
    }
}

fn spell_self(tokens: TokenStream, known: &TokenStream) -> TokenStream {
    let (mut spelt, mut follows_angle) = (TokenStream::new(), false);
    for token in tokens {
        // After `<`, as in `<Self as Trait>`, a type needs no brackets of its own.
        let is_type = std::mem::replace(&mut follows_angle, is_punct(&token, '<'));
        match &token {
            TokenTree::Group(group) => {
                refilled(group, spell_self(group.stream(), known)).to_tokens(&mut spelt);
            }
            _ if !is_word(&token, "Self") => token.to_tokens(&mut spelt),
            _ if is_type => known.to_tokens(&mut spelt),
            _ => spelt.extend(quote_spanned!(token.span()=> <#known>)),
        }
    }
    spelt
}
