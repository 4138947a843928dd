//! Emits the statements that make a mistake fail the build.

use a2a_card_core::rules::{Deferral, Verdict};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::arguments::{Expression, Reader, Shared, Type};
use crate::errors::{Mistake, check_at};

/// Reports each mistake now, and checks each deferred value in const evaluation.
/// A text of over `longest` bytes is left to the manifest.
pub fn enforce(reader: &Reader, verdict: Verdict, shared: &Shared, longest: usize) -> TokenStream {
    let Shared { root, options, .. } = shared;
    let mut statements = TokenStream::new();
    for Deferral { expression, check, label } in &verdict.deferrals {
        let Expression { tokens, extent, of_type, uses_self, checked: true, .. } =
            &reader.expressions[*expression]
        else {
            continue;
        };
        let function = if *of_type == Type::List { quote!(check_list) } else { quote!(check_text) };
        let check = format_ident!("{}", format!("{check:?}"));
        let allow = options.allow.join(",");
        let arguments = quote!(#root::__private::Check::#check, #label, #tokens, #allow, #longest);
        let call = check_at(*extent, &quote!(#root::__private::#function), &arguments);
        // A const of its own fails alone, and leaves the card and the other checks standing.
        statements.extend(if *uses_self { quote!(#call;) } else { quote!(const _: () = #call;) });
    }
    for mut mistake in reader.mistakes.iter().cloned() {
        // What could not be read would be left off the card, be it a misspelt `security(..)`.
        if options.allow.iter().any(|id| id == mistake.finding.rule) {
            mistake
                .finding
                .help
                .push_str("; `allow` does not cover what the attribute cannot read");
        }
        statements.extend(quote!(const _: () = #mistake;));
    }
    for finding in verdict.findings.into_iter().filter(|finding| finding.is_error()) {
        let mistake = Mistake { extent: reader.extent(finding.place), finding };
        statements.extend(quote!(const _: () = #mistake;));
    }
    statements
}
