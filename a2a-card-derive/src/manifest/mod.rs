//! `#[manifest]`: finds the card's skills, and gives the card a name.

mod assemble;
mod check;
mod collect;
mod emit;
mod home;
mod listed;
mod nested;
mod read;
mod reference;
mod target;

use proc_macro2::TokenStream;
use quote::quote;

use crate::item::Item;
use read::Manifest;
use target::Target;

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = Item::scan(tokens.clone());
    let Some(target) = Target::of(&item) else {
        let mistake = check::misplaced();
        return quote!(#tokens #mistake);
    };
    let manifest = Manifest::read(arguments, &item, target.self_type());
    let checked = check::check(&manifest, &target);
    emit::emit(&manifest, &checked, item, &target)
}
