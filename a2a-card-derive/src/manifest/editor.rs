//! The editor's hints for a manifest and for the skills in its block.

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::grammar::{MANIFEST, SKILL};
use crate::hints::hints;
use crate::item::{Block, Item, Kind};
use crate::self_type::SelfType;

pub fn hints_for(arguments: &TokenStream, item: &TokenStream, self_type: SelfType) -> TokenStream {
    let mut statements = hints(arguments.clone(), &MANIFEST, self_type);
    add_skills(Item::scan(item.clone()), &mut statements);
    quote!(const _: () = { #statements };)
}

fn add_skills(mut item: Item, statements: &mut TokenStream) {
    let mut uses = Vec::new();
    for attribute in &mut item.attributes {
        attribute.claim_skills(&mut uses);
    }
    statements
        .extend(uses.into_iter().map(|skill| hints(skill.arguments, &SKILL, SelfType::Unknown)));
    if let (Kind::Impl | Kind::Module, Some(body)) = (item.kind, &item.body) {
        Block::scan(body.stream()).items.into_iter().for_each(|item| add_skills(item, statements));
    }
}
