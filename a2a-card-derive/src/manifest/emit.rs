//! Gives the item back with its skills' consts, and defines the card's.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::assemble::assemble;
use super::check::CheckedManifest;
use super::collect::{Collector, Home};
use super::read::Manifest;
use crate::item::{Item, Kind, Owner};

pub fn on_type(
    manifest: &Manifest,
    checked: &CheckedManifest,
    mut item: Item,
    owner: &Owner,
) -> TokenStream {
    let is_associated = manifest.card_name.is_none() && !owner.is_foreign;
    let name = manifest.const_name();

    let mut additions = TokenStream::new();
    let mut collected = Vec::new();
    if item.kind == Kind::Impl {
        let home = if is_associated { Home::on(owner) } else { Home::of_impl(owner) };
        collected = Collector::new(manifest).impl_block(&mut item, home, &[], &mut additions);
    }
    let card = assemble(manifest, checked, &collected);
    let visibility =
        if is_associated || item.kind == Kind::Impl { &quote!(pub) } else { &item.visibility };
    let definition = define(visibility, &name, &manifest.shared.root, &card);
    let inherent_impl = &owner.inherent_impl;
    if is_associated {
        quote!(#item #additions #inherent_impl { #definition })
    } else {
        quote!(#item #additions #definition)
    }
}

/// The const is in the module, but the attribute's paths resolve outside it. An impl
/// block joins the two; `super::` would not, for a module inside a function.
pub fn on_module(
    manifest: &Manifest,
    checked: &CheckedManifest,
    mut item: Item,
    module: &Ident,
) -> TokenStream {
    let (root, name) = (&manifest.shared.root, manifest.const_name());
    let bridge = format_ident!("__A2A_{}", name, span = Span::call_site());
    let definition = define(&quote!(pub), &name, root, &quote!(#bridge::CARD));
    let inside = quote!(#[doc(hidden)] pub(super) enum #bridge {} #definition);

    let collected = Collector::new(manifest).module(&mut item, &[], &inside);
    let card = assemble(manifest, checked, &collected);
    // A free const first, as rustc's errors name the const that they are in.
    quote! {
        #item
        const _: () = {
            const #name: #root::Card = #card;
            impl #module::#bridge { const CARD: #root::Card = #name; }
        };
    }
}

fn define(
    visibility: &TokenStream,
    name: &Ident,
    root: &TokenStream,
    card: &TokenStream,
) -> TokenStream {
    quote! {
        /// This agent's A2A Agent Card.
        // The tool reads the card even when no code does.
        #[allow(dead_code, unreachable_pub)]
        #visibility const #name: #root::Card = #card;
    }
}
