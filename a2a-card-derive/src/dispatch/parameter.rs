//! One parameter of a handler, and how its argument is made.

use a2a_card_core::rules::catalog::HANDLER_SIGNATURE;
use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::ext::IdentExt;

use crate::errors::Mistake;
use crate::source::{
    Extent, as_group, is_punct, is_word, mentions, refilled, split_attributes, stream, visible,
};

pub enum Parameter {
    /// `self`, by reference or in an `Arc` of its own.
    Receiver {
        is_owned_arc: bool,
        span: Span,
    },
    Input(Input),
}

pub struct Input {
    /// `None` for a pattern.
    pub name: Option<String>,
    pub pattern: Extent,
    /// The type to read from the message.
    pub owned: TokenStream,
    /// The handler takes a reference to what was read.
    pub is_borrowed: bool,
    pub is_named_call: bool,
    /// The pattern is one such as `State(state)`.
    pub is_like_extractor: bool,
}

pub fn mistake(tokens: &[TokenTree], message: &str, help: &str) -> Mistake {
    Mistake::new(Extent::of(tokens, Span::call_site()), &HANDLER_SIGNATURE, message, help)
}

impl Parameter {
    pub fn read(tokens: &[TokenTree]) -> Result<Self, Mistake> {
        let (attributes, tokens) = split_attributes(tokens);
        let is_cfg = |attribute: &&[TokenTree]| {
            let words = as_group(&attribute[1], Delimiter::Bracket).map(|it| visible(it.stream()));
            words.is_some_and(|words| words.first().is_some_and(|it| is_word(it, "cfg")))
        };
        if let Some(cfg) = attributes.chunks(2).find(is_cfg) {
            let help = "put the `cfg` on two handlers instead, one with the parameter";
            return Err(mistake(cfg, "`dispatch` cannot tell whether this parameter exists", help));
        }
        let (pattern, of_type) = match type_colon(tokens) {
            Some(colon) => (&tokens[..colon], &tokens[colon + 1..]),
            None => (tokens, &[][..]),
        };
        match pattern.last() {
            Some(last) if is_word(last, "self") => receiver(tokens, of_type, last.span()),
            _ => input(pattern, of_type).map(Self::Input),
        }
    }
}

/// The first `:` that is no half of a `::`.
fn type_colon(tokens: &[TokenTree]) -> Option<usize> {
    let is_joint = |index: usize| {
        matches!(&tokens[index], TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint)
            && tokens[index..].iter().take(2).filter(|token| is_punct(token, ':')).count() == 2
    };
    (0..tokens.len()).find(|&index| {
        is_punct(&tokens[index], ':') && !is_joint(index) && (index == 0 || !is_joint(index - 1))
    })
}

fn receiver(all: &[TokenTree], of_type: &[TokenTree], span: Span) -> Result<Parameter, Mistake> {
    let form = if of_type.is_empty() { all } else { of_type };
    let has = |word| form.iter().any(|token| is_word(token, word));
    let is_reference = is_punct(&form[0], '&');
    if is_reference && has("mut") {
        let help = "take `&self`, and keep what changes in a `Mutex` or an atomic";
        return Err(mistake(all, "requests share one value, so none can have it as `&mut`", help));
    }
    if !is_reference && !has("Arc") {
        let help = "take `&self`, or `self: Arc<Self>`";
        return Err(mistake(all, "requests share one value, so none can take it", help));
    }
    Ok(Parameter::Receiver { is_owned_arc: !is_reference, span })
}

fn input(pattern: &[TokenTree], of_type: &[TokenTree]) -> Result<Input, Mistake> {
    if mentions(of_type, "impl") || mentions(of_type, "dyn") {
        let help = "name one type that is `Deserialize`, such as `&str` or `serde_json::Value`";
        return Err(mistake(of_type, "the server cannot choose a type to read this as", help));
    }
    let (is_reference, target) = match of_type {
        [and, tick, lifetime, target @ ..] if is_punct(and, '&') && is_punct(tick, '\'') => {
            if is_word(lifetime, "static") {
                let help = "remove `'static`, or take an owned type such as `String`";
                return Err(mistake(of_type, "a message does not live for ever", help));
            }
            (true, target)
        }
        [and, target @ ..] if is_punct(and, '&') => (true, target),
        _ => (false, of_type),
    };
    if target.first().is_some_and(|first| is_word(first, "mut")) {
        let help = "take it by value or by `&`; state that handlers share goes in `self`";
        return Err(mistake(of_type, "the server has nothing to lend as `&mut`", help));
    }
    let is_named = |word| target.last().is_some_and(|last| is_word(last, word));
    let slice = target.first().and_then(|first| as_group(first, Delimiter::Bracket));
    let is_array = |items: TokenStream| items.into_iter().any(|token| is_punct(&token, ';'));
    let (owned, is_borrowed) = match slice.filter(|slice| !is_array(slice.stream())) {
        Some(slice) => {
            let items = slice.stream();
            (quote_spanned!(slice.span()=> ::std::vec::Vec<#items>), true)
        }
        // Serde lends these two straight from the message.
        None if is_named("str") || is_named("Path") => (stream(of_type), false),
        None => (stream(target), is_reference),
    };
    let name = match pattern {
        [TokenTree::Ident(name)] | [TokenTree::Ident(_), TokenTree::Ident(name)] => {
            Some(name.unraw().to_string()).filter(|name| name != "_")
        }
        _ => None,
    };
    Ok(Input {
        name,
        pattern: Extent::of(pattern, Span::call_site()),
        owned: with_inferred_lifetimes(owned),
        is_borrowed,
        is_named_call: is_named("Call"),
        is_like_extractor: matches!(pattern, [.., TokenTree::Ident(_), fields]
            if as_group(fields, Delimiter::Parenthesis).is_some()),
    })
}

/// The handler's own lifetimes have no names outside it.
fn with_inferred_lifetimes(tokens: TokenStream) -> TokenStream {
    let mut is_lifetime = false;
    let inferred = tokens.into_iter().map(|token| -> TokenTree {
        let follows_tick = std::mem::replace(&mut is_lifetime, is_punct(&token, '\''));
        match token {
            TokenTree::Ident(name) if follows_tick && name != "static" => {
                Ident::new("_", name.span()).into()
            }
            TokenTree::Group(group) => {
                refilled(&group, with_inferred_lifetimes(group.stream())).into()
            }
            other => other,
        }
    });
    inferred.collect()
}
