//! The paths in `skills(..)`.

use a2a_card_core::rules::catalog::WRONG_TYPE;
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;

use super::entries::Arguments;
use super::grammar::SKILLS;
use super::reader::Reader;
use crate::names::const_name;
use crate::self_type::SelfType;
use crate::source::{Extent, as_group, is_punct, split_at_commas, stream, visible};

impl Reader<'_> {
    /// The const of each handler, behind its `#[cfg]`s.
    pub fn listed_skills(&mut self, arguments: &Arguments) -> Vec<TokenStream> {
        let Some(entry) = arguments.get(&SKILLS) else { return Vec::new() };
        let Some(paths) = entry.enclosed() else {
            self.wrong_form(entry, "its paths in parentheses");
            return Vec::new();
        };
        let mut skills = Vec::new();
        for written in split_at_commas(paths) {
            let tokens = visible(stream(&written));
            let mut path = tokens.as_slice();
            while let [pound, attribute, rest @ ..] = path
                && is_punct(pound, '#')
                && as_group(attribute, Delimiter::Bracket).is_some()
            {
                path = rest;
            }
            let attributes = stream(&tokens[..tokens.len() - path.len()]);
            let extent = Extent::of(&written, entry.span);
            let ([prefix @ .., TokenTree::Ident(handler)], Ok(_)) =
                (path, syn::parse2::<syn::ExprPath>(stream(path)))
            else {
                let help = "write the path where it is defined, as in `skills(billing::refund, Desk::track)`";
                self.error(extent, &WRONG_TYPE, "this is not the path of a handler", help);
                continue;
            };
            let mut uses_self = false;
            let prefix = self.self_type.resolve(stream(prefix), &mut uses_self);
            if uses_self && matches!(self.self_type, SelfType::Generic) {
                self.generic_self(extent);
            } else {
                let mut name = const_name(handler);
                if !prefix.is_empty() {
                    // As the macro's own work, the path raises no lint such as `unused_qualifications`.
                    name.set_span(Span::call_site().located_at(handler.span()));
                }
                skills.push(quote!(#attributes #prefix #name));
            }
        }
        skills
    }
}
