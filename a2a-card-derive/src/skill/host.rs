//! Puts a lone skill's checks of const values in its handler's body.
//!
//! rustc names the item that a failed check is in. The author knows the handler's name and not the
//! const's, and an unnamed const cannot stand beside a method.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::read::Skill;
use crate::item::Item;
use crate::source::{is_punct, is_word, refilled};

const ITEM_KEYWORDS: &[&str] = &["const", "static", "use", "fn", "mod", "struct", "enum", "type"];

/// `None` if there is nothing to check, or a name might mean something else in the body.
pub fn with_checks(
    skill: &Skill,
    handler: &TokenStream,
    checks: &TokenStream,
) -> Option<TokenStream> {
    let computed: Vec<_> = skill.reading.expressions.iter().filter(|value| value.checked).collect();
    if computed.is_empty() || computed.iter().any(|value| value.is_inline) {
        return None;
    }
    let mut declared = Vec::new();
    add_declared_names(skill.handler.signature(), &mut declared);
    let is_shadowed = computed.iter().any(|value| names_any(value.tokens.clone(), &declared));
    let body = skill.handler.body.as_ref()?;
    let has_items = body.stream().into_iter().any(|token| {
        is_punct(&token, '#') || ITEM_KEYWORDS.iter().any(|keyword| is_word(&token, keyword))
    });
    if is_shadowed || has_items {
        return None;
    }
    let (mut handler, statements) = (Item::scan(handler.clone()), body.stream());
    handler.body = Some(refilled(body, quote!(#checks #statements)));
    Some(handler.into_token_stream())
}

/// Each word of a signature, which covers its parameters and its generics.
fn add_declared_names(tokens: &[TokenTree], names: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) if name != "self" => names.push(name.to_string()),
            TokenTree::Group(group) => add_declared_names(&Vec::from_iter(group.stream()), names),
            _ => {}
        }
    }
}

/// Whether a path in `value` starts with one of `names`.
fn names_any(value: TokenStream, names: &[String]) -> bool {
    let mut continues_path = false;
    value.into_iter().any(|token| {
        let is_later =
            std::mem::replace(&mut continues_path, is_punct(&token, ':') || is_punct(&token, '.'));
        match token {
            TokenTree::Ident(name) => !is_later && names.contains(&name.to_string()),
            TokenTree::Group(group) => names_any(group.stream(), names),
            _ => false,
        }
    })
}
