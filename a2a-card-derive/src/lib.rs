//! The `#[skill]` and `#[manifest]` attributes. Depend on `a2a-card` instead,
//! which re-exports and documents them.
//!
//! Each attribute reads its tokens, checks what it read, and emits consts.

mod arguments;
#[cfg(feature = "dispatch")]
mod dispatch;
mod docs;
mod enforce;
mod errors;
mod hints;
mod item;
mod manifest;
mod site;
mod skill;
mod source;
mod template;
#[cfg(test)]
mod tests;

use proc_macro::TokenStream;

/// Declares a function or method as a skill of an agent.
#[proc_macro_attribute]
pub fn skill(arguments: TokenStream, item: TokenStream) -> TokenStream {
    skill::expand(arguments.into(), item.into()).into()
}

/// Declares an agent's card on an impl block, an inline module, a struct or an enum.
#[proc_macro_attribute]
pub fn manifest(arguments: TokenStream, item: TokenStream) -> TokenStream {
    manifest::expand(arguments.into(), item.into()).into()
}
