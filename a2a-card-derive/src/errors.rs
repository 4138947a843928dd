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

/// An expression that fails const evaluation at `extent` when `check` gives a message.
pub fn fail_on(extent: impl Into<Extent>, check: &TokenStream) -> TokenStream {
    let Extent(first, last) = extent.into();
    let message = quote_spanned!(last=> __a2a_message);
    let name = quote_spanned!(first=> ::core::panic!);
    let arguments = quote_spanned!(last=> ("{}", #message.as_str()));
    quote!(if let ::core::option::Option::Some(#message) = #check { #name #arguments })
}
