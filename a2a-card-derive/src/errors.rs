//! Mistakes as compiler errors.

use a2a_card_core::Finding;
use a2a_card_core::rules::catalog::Rule;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::source::Extent;

pub fn compile_error(
    extent: impl Into<Extent>,
    rule: &Rule,
    message: &str,
    help: &str,
) -> TokenStream {
    report(extent.into(), &Finding::new(rule, message, help))
}

/// An item that fails to compile with `finding`, underlining `extent`.
pub fn report(Extent(first, last): Extent, finding: &Finding) -> TokenStream {
    let mut message = Literal::string(&finding.to_string());
    message.set_span(last);
    let name = quote_spanned!(first=> ::core::compile_error!);
    let arguments = quote_spanned!(last=> { #message });
    quote!(#name #arguments)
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
