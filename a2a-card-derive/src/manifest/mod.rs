//! `#[manifest]`: finds the card's skills, and gives the card a name.

mod assemble;
mod check;
mod collect;
mod emit;
mod gates;
mod read;

use proc_macro2::TokenStream;
use quote::quote;

use crate::hints::{is_editor, manifest_hints};
use crate::item::Item;
use read::{Manifest, Target};

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = Item::scan(tokens.clone());
    let Some(target) = Target::of(&item) else {
        let mistake = check::misplaced();
        return quote!(#tokens #mistake);
    };
    let hints = is_editor().then(|| manifest_hints(&arguments, &tokens, target.self_type()));
    let manifest = Manifest::read(arguments, &item, target.self_type());
    let checked = check::check(&manifest, &target);
    let output = match &target {
        Target::Type(owner) => emit::on_type(&manifest, &checked, item, owner),
        Target::Module(name) => emit::on_module(&manifest, &checked, item, name),
    };
    quote!(#hints #output)
}
