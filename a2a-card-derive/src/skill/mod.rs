//! `#[skill]`: reads and checks a skill, and defines its const.

mod check;
mod emit;
mod host;
mod read;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

pub use check::{check, misplaced, repeated};
pub use emit::{Emitted, emit};
pub use read::{Setting, Skill};

use crate::item::{Item, Kind, SkillUse};
use crate::site::TraitImpl;

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    if SkillUse::strip_mark(&arguments).is_some() {
        return tokens;
    }
    let handler = Item::scan(tokens.clone());
    let span = Span::call_site();
    let addition = match handler.name() {
        Some(_) if handler.attributes.iter().any(|attribute| attribute.meta.name == "skill") => {
            repeated(span).into_token_stream()
        }
        Some(name) if handler.kind == Kind::Function => {
            let skill = Skill::read(arguments, span, &handler, &name, Setting::Alone);
            let emitted = emit(&skill, &check(&skill, None));
            if let Some(block) = TraitImpl::around(&handler) {
                let mistake = (!block.is_reported).then(|| check::in_trait_impl(span));
                let handler = emitted.stranded(tokens, block.local_owner.as_ref());
                return quote!(#handler #mistake);
            }
            if let Some(host) = host::with_checks(&skill, &tokens, &emitted.checks) {
                let definition = emitted.define(&handler.visibility, &TokenStream::new());
                return quote!(#host #definition);
            }
            emitted.define(&handler.visibility, &emitted.checks)
        }
        _ => misplaced(span).into_token_stream(),
    };
    quote!(#tokens #addition)
}
