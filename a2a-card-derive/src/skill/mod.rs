//! `#[skill]`: reads and checks a skill, and defines its const.

#[cfg(feature = "dispatch")]
mod calls;
mod check;
mod emit;
mod host;
mod read;

use proc_macro2::{Span, TokenStream};
use quote::quote;

pub use check::CheckedSkill;
pub use check::{check, misplaced, repeated};
pub use emit::Emitted;
pub use read::{Setting, Skill};

use crate::arguments::grammar::SKILL;
use crate::hints::{hints, is_editor};
use crate::item::{Item, Kind, SkillUse};
use crate::self_type::SelfType;
use crate::site::TraitImpl;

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

pub fn emit<'a>(skill: &'a Skill, checked: &CheckedSkill) -> Emitted<'a> {
    #[cfg_attr(not(feature = "dispatch"), expect(unused_mut))]
    let mut emitted = emit::emit(skill, checked);
    #[cfg(feature = "dispatch")]
    calls::add_handler(skill, &mut emitted);
    emitted
}

/// The handler, and beside it the const of its skill.
fn with_const(skill: &Skill, handler: TokenStream, hints: Option<TokenStream>) -> TokenStream {
    let emitted = emit(skill, &check(skill, None));
    if let Some(block) = TraitImpl::around(skill.handler) {
        let mistake = (!block.is_reported).then(|| check::in_trait_impl(skill.span));
        let handler = emitted.stranded(handler, block.local_owner.as_ref());
        return quote!(#handler #mistake);
    }
    let checks = &emitted.checks;
    let host = if hints.is_some() { None } else { host::with_checks(skill, &handler, checks) };
    let preamble = if host.is_some() { TokenStream::new() } else { quote!(#hints #checks) };
    let mut output = host.unwrap_or(handler);
    output.extend(emitted.define(&skill.handler.visibility, &preamble));
    output.extend(emitted.beside);
    output
}
