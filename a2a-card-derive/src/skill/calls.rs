//! Joins a skill to its handler, for `dispatch`.

use proc_macro2::TokenStream;
use quote::quote;

use super::emit::Emitted;
use super::read::{Setting, Skill};
use crate::dispatch::{Callee, glue};
use crate::site::SourceFile;

pub fn add_handler(skill: &Skill, emitted: &mut Emitted) {
    if skill.shared.dispatch.is_none() {
        return;
    }
    let callee = match skill.setting {
        Setting::Collected { owner, .. } => owner.map_or(Callee::Function, Callee::Of),
        Setting::Alone if skill.handler.takes_self() || seems_to_be_in_impl() => Callee::Method,
        Setting::Alone => {
            // An impl block refuses this, so a wrong guess never calls a function of the same name.
            emitted.beside.extend(quote!(
                const _: () = ();
            ));
            Callee::Function
        }
    };
    let handler = glue(skill.handler, skill.handler_name, callee, &skill.shared.root);
    // After a mistake the skill still has something, so that its manifest adds no second error.
    let handler = handler.unwrap_or_else(|mistakes| -> TokenStream {
        emitted.checks.extend(quote!(#(#mistakes)*));
        quote!(&())
    });
    emitted.value.extend(quote!(.__calls(#handler)));
}

/// A function without `self` looks the same in a module and in an impl block.
fn seems_to_be_in_impl() -> bool {
    let opens_impl =
        |line: &str| !line.split_whitespace().any(|word| word == "mod" || word == "fn");
    SourceFile::of_attribute().is_some_and(|file| file.opening_line().is_some_and(opens_impl))
}
