//! Applies the rules to a manifest, and writes out those that must wait for its skills.

use a2a_card_core::rules::catalog::{CARD_TOO_LARGE, Rule, UNDECLARED_SCHEME, WRONG_TYPE};
use a2a_card_core::rules::check_manifest;
use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::read::{Manifest, Target};
use crate::enforce::enforce;
use crate::errors::{Mistake, check_at};

pub struct CheckedManifest {
    /// Statements that report the mistakes of its values.
    pub value_checks: TokenStream,
    /// Items that check the whole card, by the consts that `assemble` defines.
    pub card_checks: TokenStream,
    /// The most bytes that the public card may have.
    pub limit: usize,
}

pub fn check(manifest: &Manifest, target: &Target) -> CheckedManifest {
    let Manifest { card, reader, shared, .. } = manifest;
    // The target's `usize` may have 32 bits.
    let is_unlimited = CARD_TOO_LARGE.is_allowed_by(&shared.options.allow);
    let limit = if is_unlimited { u32::MAX as usize } else { manifest.limit() };
    let mut value_checks = enforce(reader, check_manifest(card, &shared.options), shared, limit);
    if matches!(target, Target::Type(owner) if owner.is_foreign) && !manifest.names_card {
        let message = "this type cannot have an associated `CARD`";
        let help = "add `card = NAME` to get a free const instead";
        let mistake = Mistake::new(target.extent(), &WRONG_TYPE, message, help);
        value_checks.extend(quote!(const _: () = #mistake;));
    }
    CheckedManifest { value_checks, card_checks: card_checks(manifest, target.extent().0), limit }
}

pub fn misplaced() -> Mistake {
    let message = "`#[manifest]` goes on an impl block, an inline module, a struct or an enum";
    let help = "move it to the block that holds the handlers, or to a unit struct with `skills(…)`";
    Mistake::new(Span::call_site(), &WRONG_TYPE, message, help)
}

fn card_checks(manifest: &Manifest, target: Span) -> TokenStream {
    let (root, mut checks) = (&manifest.shared.root, TokenStream::new());
    // A failure underlines `span`. The size check may have to read long texts.
    let mut add = |span: Span, function: TokenStream, arguments: &TokenStream| {
        let call = check_at(span, &quote!(#root::__private::Manifest::#function), arguments);
        checks.extend(quote!(#[allow(long_running_const_eval)] const _: () = #call;));
    };
    let applies = |rule: &Rule| !rule.is_allowed_by(&manifest.shared.options.allow);
    let (skills, whole) =
        (manifest.skills_key.unwrap_or(target), quote!(&__A2A_MANIFEST, __A2A_SKILLS));
    add(skills, quote!(check_unique_ids::<{ __A2A_TALLY.table_len() }>), &whole);
    if !manifest.may_lack_skills {
        add(skills, quote!(check_has_skills), &quote!(&__A2A_MANIFEST));
    }
    if let Some(declared) = manifest.schemes.as_ref().filter(|_| applies(&UNDECLARED_SCHEME)) {
        let names = declared.members().iter().map(|scheme| &scheme.key);
        add(skills, quote!(check_schemes), &quote!(#whole, &[#(#names),*]));
    }
    add(manifest.max_bytes.map_or(target, |(_, span)| span), quote!(check_size), &whole);
    if let Some(span) = manifest.denies_extended.filter(|_| applies(&WRONG_TYPE)) {
        add(span, quote!(check_nothing_extended), &quote!(__A2A_SKILLS));
    }
    if let Some(span) = manifest.shared.dispatch {
        add(span, quote!(check_all_dispatched), &quote!(__A2A_SKILLS));
    }
    checks
}
