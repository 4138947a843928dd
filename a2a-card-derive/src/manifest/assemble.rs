//! The expression that checks and joins a card in const evaluation.

use a2a_card_core::json::{Member, Value};
use a2a_card_core::record::FIELD;
use a2a_card_core::rules::schema::Field;
use a2a_card_core::rules::v1_0::{CAPABILITIES, CARD, EXTENSIONS, SKILLS};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::check::CheckedManifest;
use super::gates::Reference;
use super::read::Manifest;
use crate::source::location;
use crate::template::{Rendered, Template};

/// An expression of type `Card`.
pub fn assemble(
    manifest: &Manifest,
    checked: &CheckedManifest,
    collected: &[Reference],
) -> TokenStream {
    let (root, listed) = (&manifest.shared.root, &manifest.listed);
    let CheckedManifest { value_checks, card_checks, limit } = checked;
    let private = quote!(#root::__private);
    let (sections, facts) = (sections(manifest), facts(manifest));
    // These names are in scope for the user's own expressions, hence the prefix.
    quote!({
        #value_checks
        const __A2A_SKILLS: &[#root::Skill] = &[#(#collected,)* #(#listed,)*];
        const __A2A_TALLY: #private::Tally = #private::Tally::of(__A2A_SKILLS);
        const __A2A_DRAFT: #private::Draft =
            #private::Draft { sections: &[#(#sections),*], facts: #facts, tally: __A2A_TALLY };
        #[allow(long_running_const_eval)]
        const __A2A_MANIFEST: #private::Manifest =
            #private::Manifest::measure(__A2A_DRAFT, __A2A_SKILLS, #limit);
        #card_checks
        #[used]
        #[allow(long_running_const_eval)]
        static __A2A_RECORD: [u8; __A2A_MANIFEST.record_len()] = __A2A_MANIFEST.record(__A2A_SKILLS);
        const __A2A_PUBLIC: [#root::Skill; __A2A_TALLY.copy_len()] =
            #private::Tally::public_copy(__A2A_SKILLS);
        __A2A_MANIFEST.card(&__A2A_RECORD, __A2A_SKILLS, &__A2A_PUBLIC)
    })
}

/// The card's text up to the `[` of its skills, key by key.
fn sections(manifest: &Manifest) -> Vec<TokenStream> {
    let (root, members) = (&manifest.shared.root, manifest.card.members());
    let mut sections = Vec::new();
    for (index, Member { key, node, .. }) in members.iter().enumerate() {
        let mut template = Template::new(root, &manifest.reader.expressions);
        template.push(if index == 0 { "{" } else { "" });
        if key == SKILLS.key {
            template.push(&format!(",\"{key}\":["));
        } else {
            template.member(members, index);
        }
        let Rendered { lead, sum, pieces } = template.finish();
        let pieces = pieces.map(|pieces| quote!(.then(#pieces)));
        // Extensions are written beside the capabilities, and take most of their room.
        let field = if node.has(EXTENSIONS.key) && key == CAPABILITIES.key {
            Some(&EXTENSIONS)
        } else {
            CARD.field(key)
        };
        let label = field.map(Field::attribute_key).unwrap_or_default();
        sections.push(quote!(#root::__private::Section::new(#label, #lead, #sum) #pieces));
    }
    sections
}

/// What the tool needs beside the card: whose it is, its rules and where its keys are.
fn facts(manifest: &Manifest) -> TokenStream {
    let (file, line) = location(Span::call_site());
    let mut lines = format!("={line}");
    let mut add = |pointer: String, place| {
        let (key_file, key_line) = location(manifest.reader.extent(place).0);
        if key_file == file && key_line != line {
            lines.push_str(&format!(",{pointer}={key_line}"));
        }
    };
    for Member { key, node, .. } in manifest.card.members() {
        add(format!("/{key}"), node.place);
        for (index, item) in node.items().iter().enumerate() {
            if let Value::Object(_) = item.value {
                add(format!("/{key}/{index}"), item.place);
            }
        }
    }
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    let (limit, allow) = (manifest.limit(), manifest.shared.options.allow.join(","));
    let start = format!("{package}{FIELD}");
    let end = format!("{FIELD}{file}{FIELD}{lines}{FIELD}{limit}{FIELD}{allow}");
    quote!(::core::concat!(#start, ::core::module_path!(), #end))
}
