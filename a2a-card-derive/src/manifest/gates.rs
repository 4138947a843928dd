//! The `cfg` predicates under which a manifest collects an item.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::item::{Attribute, Item, Kind};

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

/// Whether an item has a manifest of its own.
pub enum OwnManifest {
    Never,
    Always,
    /// Under this `cfg` predicate.
    When(TokenStream),
}

impl OwnManifest {
    pub fn of(item: &Item) -> Self {
        let mut uses = Vec::new();
        for attribute in &item.attributes {
            attribute.meta.find("manifest", &[], &mut uses);
        }
        if uses.iter().any(Vec::is_empty) {
            return Self::Always;
        }
        // On any other item, a manifest collects nothing.
        if uses.is_empty() || !matches!(item.kind, Kind::Impl | Kind::Module) {
            return Self::Never;
        }
        Self::When(quote!(any(#(all(#(#uses),*)),*)))
    }
}
