//! The type that an impl block, a struct or an enum is about.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::outline::{Item, Kind};
use crate::source::{is_punct, is_word, mentions, outermost, stream, visible};

pub struct Owner {
    pub self_type: TokenStream,
    /// `impl<…> Type where …`, to give the type associated consts.
    pub inherent_impl: TokenStream,
    /// `<Type>` or `<Type as Trait>`, to name a method.
    #[cfg(feature = "dispatch")]
    pub qualified: TokenStream,
    pub is_generic: bool,
    pub is_trait_impl: bool,
    /// It is plain to see that this crate cannot give the type associated consts.
    pub is_foreign: bool,
}

/// What `Self` means in a value.
#[derive(Clone, Copy)]
pub enum SelfType<'a> {
    /// The attribute cannot see its impl block, if there is one.
    Unknown,
    Known(&'a TokenStream),
    Generic,
}

impl Owner {
    pub fn of(item: &Item) -> Option<Self> {
        let rest = item.signature();
        match item.kind {
            Kind::Impl => Self::of_impl(rest),
            Kind::Type => Self::of_type(rest),
            _ => None,
        }
    }

    pub fn as_self(&self) -> SelfType<'_> {
        if self.is_generic { SelfType::Generic } else { SelfType::Known(&self.self_type) }
    }

    fn of_impl(tokens: &[TokenTree]) -> Option<Self> {
        let (generics, rest) = split_generics(tokens)?;
        let (target, bounds) = rest.split_at(find_word(rest, "where").unwrap_or(rest.len()));
        let after_for = find_word(target, "for").map(|index| index + 1);
        let self_type = stream(&target[after_for.unwrap_or(0)..]);

        let parameters = generics.type_params().map(|parameter| &parameter.ident);
        let parameters: Vec<_> =
            parameters.chain(generics.const_params().map(|parameter| &parameter.ident)).collect();
        let type_tokens = visible(self_type.clone());
        let name = type_tokens.split(|token| is_punct(token, '<')).next()?.last()?;
        let is_foreign = is_punct(&type_tokens[0], '&')
            || parameters.iter().any(|parameter| {
                let parameter = parameter.to_string();
                is_word(name, &parameter) || !mentions(&type_tokens, &parameter)
            });
        Some(Self {
            inherent_impl: quote!(impl #generics #self_type #(#bounds)*),
            #[cfg(feature = "dispatch")]
            qualified: match after_for.map(|after| &target[..after - 1]) {
                Some(implemented) => quote!(<#self_type as #(#implemented)*>),
                None => quote!(<#self_type>),
            },
            self_type,
            is_generic: !generics.params.is_empty(),
            is_trait_impl: after_for.is_some(),
            is_foreign,
        })
    }

    fn of_type(tokens: &[TokenTree]) -> Option<Self> {
        let (name, rest) = tokens.split_first()?;
        let (generics, rest) = split_generics(rest)?;
        let bounds = rest[find_word(rest, "where").unwrap_or(rest.len())..].iter();
        let bounds = bounds.filter(|token| !is_punct(token, ';'));
        let (declared, applied, _) = generics.split_for_impl();
        Some(Self {
            self_type: quote!(#name #applied),
            #[cfg(feature = "dispatch")]
            qualified: quote!(<#name #applied>),
            inherent_impl: quote!(impl #declared #name #applied #(#bounds)*),
            is_generic: !generics.params.is_empty(),
            is_trait_impl: false,
            is_foreign: false,
        })
    }
}

fn find_word(tokens: &[TokenTree], word: &str) -> Option<usize> {
    outermost(tokens).find(|&index| is_word(&tokens[index], word))
}

fn split_generics(tokens: &[TokenTree]) -> Option<(syn::Generics, &[TokenTree])> {
    let has_generics = tokens.first().is_some_and(|first| is_punct(first, '<'));
    let (generics, rest) =
        tokens.split_at(if has_generics { outermost(tokens).next()? + 1 } else { 0 });
    Some((syn::parse2(stream(generics)).ok()?, rest))
}
