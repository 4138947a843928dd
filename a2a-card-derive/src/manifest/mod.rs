//! `#[manifest]`: finds the card's skills, and gives the card a name.

mod assemble;
mod head;

use a2a_card_core::rules::catalog::WRONG_TYPE;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::arguments::Reader;
use crate::collect::Collector;
use crate::errors::compile_error;
use crate::item::{Item, Kind, Owner};
use crate::self_type::SelfType;
use crate::source::Extent;
use head::Head;

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = Item::scan(tokens.clone());
    match (Owner::of(&item), item.name()) {
        (Some(owner), _) => on_type(arguments, item, &owner),
        (None, Some(name)) if item.kind == Kind::Module && item.body.is_some() => {
            on_module(arguments, item, &name)
        }
        _ => {
            let message =
                "`#[manifest]` goes on an impl block, an inline module, a struct or an enum";
            let help = "move it to the block that holds the handlers, or to a unit struct with `skills(…)`";
            let error = compile_error(Span::call_site(), &WRONG_TYPE, message, help);
            quote!(#tokens #error)
        }
    }
}

fn on_type(arguments: TokenStream, mut item: Item, owner: &Owner) -> TokenStream {
    let self_type: Vec<_> = owner.self_type.clone().into_iter().collect();
    let extent = Extent::of(&self_type, Span::call_site());
    let mut reader = Reader::new(owner.as_self());
    let head = Head::read(&mut reader, arguments, &item);
    if owner.is_foreign && !head.names_card {
        let help = "add `card = NAME` to get a free const instead";
        reader.error(extent, &WRONG_TYPE, "this type cannot have an associated `CARD`", help);
    }
    let is_associated = head.card_name.is_none() && !owner.is_foreign;
    let name = head.card_name.clone().unwrap_or_else(default_name);

    let mut additions = TokenStream::new();
    let mut collected = Vec::new();
    if item.kind == Kind::Impl {
        let mut collector = Collector::new(&head.shared, head.schemes(), &name);
        let takes_consts = is_associated || !owner.is_trait_impl;
        collected = collector.impl_block(&mut item, owner, takes_consts, &[], &mut additions);
    }
    let card = head.assemble(&mut reader, &collected, extent.0);
    let visibility =
        if is_associated || item.kind == Kind::Impl { &quote!(pub) } else { &item.visibility };
    let definition = define(visibility, &name, &head.shared.root, &card);
    let inherent_impl = &owner.inherent_impl;
    if is_associated {
        quote!(#item #additions #inherent_impl { #definition })
    } else {
        quote!(#item #additions #definition)
    }
}

/// The const is in the module, but the attribute's paths resolve outside it. An impl
/// block joins the two; `super::` would not, for a module inside a function.
fn on_module(arguments: TokenStream, mut item: Item, module: &Ident) -> TokenStream {
    let mut reader = Reader::new(SelfType::Unknown);
    let head = Head::read(&mut reader, arguments, &item);
    let (root, name) = (&head.shared.root, head.card_name.clone().unwrap_or_else(default_name));
    let bridge = format_ident!("__A2A_{}", name, span = Span::call_site());
    let definition = define(&quote!(pub), &name, root, &quote!(#bridge::CARD));
    let inside = quote!(#[doc(hidden)] pub(super) enum #bridge {} #definition);

    let collected =
        Collector::new(&head.shared, head.schemes(), &name).module(&mut item, &[], &inside);
    let card = head.assemble(&mut reader, &collected, module.span());
    // A free const first, as rustc's errors name the const that they are in.
    quote! {
        #item
        const _: () = {
            const #name: #root::Card = #card;
            impl #module::#bridge { const CARD: #root::Card = #name; }
        };
    }
}

fn default_name() -> Ident {
    Ident::new("CARD", Span::call_site())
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
