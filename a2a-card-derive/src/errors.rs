//! Mistakes as compiler errors.

use a2a_card_core::Finding;
use a2a_card_core::rules::catalog::Rule;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::source::Extent;

/// A finding, and the tokens at fault. As tokens, it is an item that fails to compile.
#[derive(Clone)]
pub struct Mistake {
    pub extent: Extent,
    pub finding: Finding,
}

impl Mistake {
    pub fn new(extent: impl Into<Extent>, rule: &Rule, message: &str, help: &str) -> Self {
        Self { extent: extent.into(), finding: Finding::new(rule, message, help) }
    }
}

impl ToTokens for Mistake {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Extent(first, last) = self.extent;
        let mut message = Literal::string(&self.finding.to_string());
        message.set_span(last);
        tokens.extend(quote_spanned!(first=> ::core::compile_error!));
        tokens.extend(quote_spanned!(last=> { #message }));
    }
}

/// A call of one of core's checks, placed so that its failure underlines `extent`.
pub fn check_at(
    extent: impl Into<Extent>,
    check: &TokenStream,
    arguments: &TokenStream,
) -> TokenStream {
    let Extent(first, last) = extent.into();
    // Parentheses take the span, as the path's own tokens need theirs to resolve.
    let check = quote_spanned!(first=> (#check));
    let arguments = quote_spanned!(last=> (#arguments));
    quote!(#check #arguments)
}
