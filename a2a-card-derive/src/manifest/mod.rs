//! `#[manifest]`: finds the card's skills, and gives the card a name.

mod assemble;
mod check;
mod collect;
mod editor;
mod emit;
mod home;
mod nested;
mod read;
mod reference;
mod target;

use proc_macro2::TokenStream;
use quote::quote;

use crate::hints::is_editor;
use crate::item::Item;
use read::Manifest;
use target::Target;

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let item = Item::scan(tokens.clone());
    let Some(target) = Target::of(&item) else {
        let mistake = check::misplaced();
        return quote!(#tokens #mistake);
    };
    let hints = is_editor().then(|| editor::hints_for(&arguments, &tokens, target.self_type()));
    let manifest = Manifest::read(arguments, &item, target.self_type());
    let checked = check::check(&manifest, &target);
    let mut output = hints.unwrap_or_default();
    output.extend(emit::emit(&manifest, &checked, item, &target));
    output
}
