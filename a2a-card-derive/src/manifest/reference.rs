//! Collected skills, and the `cfg` predicates that they exist under.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::item::Attribute;

/// A way to name a collected skill from the scope in hand.
pub struct Reference {
    /// The `cfg` predicates that it exists under.
    pub gates: Vec<TokenStream>,
    pub expression: TokenStream,
    /// The expression is the name of a `pub` const.
    pub is_public: bool,
}

impl ToTokens for Reference {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend([cfg(&self.gates), self.expression.clone()]);
    }
}

pub fn with_gates(outer: &[TokenStream], attributes: &[Attribute]) -> Vec<TokenStream> {
    let own = attributes.iter().filter_map(|attribute| attribute.meta.gate());
    outer.iter().cloned().chain(own).collect()
}

pub fn cfg(gates: &[TokenStream]) -> TokenStream {
    if gates.is_empty() { TokenStream::new() } else { quote!(#(#[cfg(#gates)])*) }
}
