//! Emits the statements that make a mistake fail the build.

use a2a_card_core::rules::Deferral;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::arguments::{Expression, Shared, Type};
use crate::checked::Checked;
use crate::errors::check_at;

/// Reports each mistake now, and checks each deferred value in const evaluation.
/// A text of over `longest` bytes is left to the manifest.
pub fn enforce(
    checked: &Checked,
    expressions: &[Expression],
    shared: &Shared,
    longest: usize,
) -> TokenStream {
    let Shared { root, options, .. } = shared;
    let mut statements = TokenStream::new();
    for Deferral { expression, check, label } in &checked.deferrals {
        let Expression { tokens, extent, of_type, uses_self, .. } = &expressions[*expression];
        let function = if *of_type == Type::List { quote!(check_list) } else { quote!(check_text) };
        let check = format_ident!("{}", format!("{check:?}"));
        let allow = options.allow.join(",");
        let arguments = quote!(#root::__private::Check::#check, #label, #tokens, #allow, #longest);
        let call = check_at(*extent, &quote!(#root::__private::#function), &arguments);
        // A const of its own fails alone, and leaves the card and the other checks standing.
        statements.extend(if *uses_self { quote!(#call;) } else { quote!(const _: () = #call;) });
    }
    for mistake in &checked.mistakes {
        statements.extend(quote!(const _: () = #mistake;));
    }
    statements
}
