//! Manifests inside a manifest's module.

use proc_macro2::TokenStream;
use quote::quote;

use crate::item::{Item, Kind};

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
