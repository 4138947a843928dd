//! `#[skill]`: reads and checks a skill, and defines its const.

mod check;
mod emit;
mod read;

use proc_macro2::{Span, TokenStream};
use quote::quote;

pub use check::{check, misplaced, repeated};
pub use emit::{Emitted, emit};
pub use read::{Setting, Skill};

use crate::arguments::grammar::SKILL;
use crate::hints::{hints, is_editor};
use crate::item::{Item, Kind, SelfType, SkillUse};
use crate::site::refusing_impl;

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    if SkillUse::strip_mark(&arguments).is_some() {
        return tokens;
    }
    let handler = Item::scan(tokens.clone());
    let span = Span::call_site();
    let mistake = match handler.name() {
        Some(_) if handler.attributes.iter().any(|attribute| attribute.meta.name == "skill") => {
            repeated(span)
        }
        Some(name) if handler.kind == Kind::Function => {
            let hints = is_editor().then(|| hints(arguments.clone(), &SKILL, SelfType::Unknown));
            let skill = Skill::read(arguments, span, &handler, &name, Setting::Alone);
            return with_const(&skill, tokens, hints);
        }
        _ => misplaced(span),
    };
    quote!(#tokens #mistake)
}

/// The handler, and beside it the const of its skill.
fn with_const(skill: &Skill, handler: TokenStream, hints: Option<TokenStream>) -> TokenStream {
    let emitted = emit(skill, check(skill, None));
    let Emitted { checks, beside, .. } = &emitted;
    let visibility = &skill.handler.visibility;
    if let Some(owner) = visibility.is_empty().then(|| refusing_impl(skill.handler_name)).flatten()
    {
        let handler = emitted.stranded(handler, &owner);
        let mistake = check::in_trait_impl(skill.span);
        return quote!(#handler #mistake);
    }
    let definition = emitted.define(visibility, &quote!(#hints #checks));
    quote!(#handler #definition #beside)
}
