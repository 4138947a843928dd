//! `Self` in a value, which is moved out of its impl block.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote_spanned;

use crate::source::{is_punct, is_word, refilled};

/// What `Self` means in a value.
#[derive(Clone, Copy)]
pub enum SelfType<'a> {
    /// The attribute cannot see its impl block, if there is one.
    Unknown,
    Known(&'a TokenStream),
    Generic,
}

impl SelfType<'_> {
    /// Spells out `Self` where its type is known, and notes any `Self` that remains.
    pub fn resolve(self, tokens: TokenStream, remains: &mut bool) -> TokenStream {
        let mut resolved = TokenStream::new();
        for token in tokens {
            match (&token, self) {
                (TokenTree::Group(group), _) => {
                    let contents = self.resolve(group.stream(), remains);
                    resolved.extend([TokenTree::from(refilled(group, contents))]);
                }
                (_, Self::Known(known)) if is_word(&token, "Self") => {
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
}
