//! The expression that checks and joins a card in const evaluation.

use a2a_card_core::json::{Member, Value};
use a2a_card_core::naming::snake_case;
use a2a_card_core::record::FIELD;
use a2a_card_core::rules::catalog::{CARD_TOO_LARGE, Rule, UNDECLARED_SCHEME};
use a2a_card_core::rules::{DEFAULT_MAX_BYTES, check_manifest};
use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::head::Head;
use crate::arguments::Reader;
use crate::collect::Reference;
use crate::errors::check_at;
use crate::source::location;
use crate::template::{Rendered, Template};

impl Head {
    /// An expression of type `Card`. Errors that belong to no key underline `owner`.
    pub fn assemble(
        &self,
        reader: &mut Reader,
        collected: &[Reference],
        owner: Span,
    ) -> TokenStream {
        let (root, listed) = (&self.shared.root, &self.listed);
        let mistakes = reader.enforce(&check_manifest(&self.card, &self.shared.options), root);
        let private = quote!(#root::__private);
        let (sections, facts, checks) =
            (self.sections(reader), self.facts(reader), self.checks(owner));
        // These names are in scope for the user's own expressions, hence the prefix.
        quote!({
            #mistakes
            const __A2A_SKILLS: &[#root::Skill] = &[#(#collected,)* #(#listed,)*];
            const __A2A_TALLY: #private::Tally = #private::Tally::of(__A2A_SKILLS);
            const __A2A_MANIFEST: #private::Manifest =
                #private::Manifest { sections: &[#(#sections),*], facts: #facts, tally: __A2A_TALLY };
            #(const _: () = #checks;)*
            #[used]
            #[allow(long_running_const_eval)]
            static __A2A_RECORD: [u8; __A2A_MANIFEST.record_len()] = __A2A_MANIFEST.record(__A2A_SKILLS);
            const __A2A_PUBLIC: [#root::Skill; __A2A_TALLY.copy_len()] =
                #private::Tally::public_copy(__A2A_SKILLS);
            __A2A_MANIFEST.card(&__A2A_RECORD, __A2A_SKILLS, &__A2A_PUBLIC)
        })
    }

    fn limit(&self) -> usize {
        self.max_bytes.map_or(DEFAULT_MAX_BYTES, |(limit, _)| limit as usize)
    }

    fn checks(&self, owner: Span) -> Vec<TokenStream> {
        let root = &self.shared.root;
        let applies = |rule: &Rule| !rule.is_allowed_by(&self.shared.options.allow);
        let skills_span = self.skills_key.unwrap_or(owner);
        let mut checks = Vec::new();
        let mut check = |span: Span, function: TokenStream, arguments: TokenStream| {
            checks.push(check_at(span, &quote!(#root::__private::Manifest::#function), &arguments));
        };
        let unique_ids = quote!(check_unique_ids::<{ __A2A_TALLY.table_len() }>);
        check(skills_span, unique_ids, quote!(__A2A_SKILLS));
        if !self.may_lack_skills {
            check(skills_span, quote!(check_has_skills), quote!(&__A2A_MANIFEST));
        }
        if let Some(schemes) = self.schemes().filter(|_| applies(&UNDECLARED_SCHEME)) {
            let names = schemes.members().iter().map(|scheme| &scheme.key);
            let arguments = quote!(&__A2A_MANIFEST, __A2A_SKILLS, &[#(#names),*]);
            check(skills_span, quote!(check_schemes), arguments);
        }
        if applies(&CARD_TOO_LARGE) {
            let (limit, span) = (self.limit(), self.max_bytes.map_or(owner, |(_, span)| span));
            check(span, quote!(check_size), quote!(&__A2A_MANIFEST, __A2A_SKILLS, #limit));
        }
        if let Some(span) = self.denies_extended {
            check(span, quote!(check_nothing_extended), quote!(__A2A_SKILLS));
        }
        checks
    }

    /// The card's text up to the `[` of its skills, key by key.
    fn sections(&self, reader: &Reader) -> Vec<TokenStream> {
        let (root, members) = (&self.shared.root, self.card.members());
        let mut sections = Vec::new();
        for (index, Member { key, .. }) in members.iter().enumerate() {
            let mut template = Template::new(root, &reader.expressions);
            template.push(if index == 0 { "{" } else { "" });
            if key == "skills" {
                template.push(",\"skills\":[");
            } else {
                template.member(members, index);
            }
            let Rendered { lead, sum, pieces } = template.finish();
            let pieces = pieces.map(|pieces| quote!(.then(#pieces)));
            let label = match key.as_str() {
                "supportedInterfaces" => "interface".into(),
                "securitySchemes" => "security_scheme".into(),
                "securityRequirements" => "security".into(),
                "capabilities" if members[index].node.has("extensions") => "extension".into(),
                other => snake_case(other),
            };
            sections.push(quote! {
                #root::__private::Section(#label, #root::__private::Fragment::new(#lead, #sum) #pieces)
            });
        }
        sections
    }

    /// What the tool needs beside the card: whose it is, its rules and where its keys are.
    fn facts(&self, reader: &Reader) -> TokenStream {
        let (file, line) = location(Span::call_site());
        let mut lines = format!("={line}");
        let mut add = |pointer: String, place| {
            let (key_file, key_line) = location(reader.extent(place).0);
            if key_file == file && key_line != line {
                lines.push_str(&format!(",{pointer}={key_line}"));
            }
        };
        for Member { key, node, .. } in self.card.members() {
            add(format!("/{key}"), node.place);
            for (index, item) in node.items().iter().enumerate() {
                if let Value::Object(_) = item.value {
                    add(format!("/{key}/{index}"), item.place);
                }
            }
        }
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
        let (limit, allow) = (self.limit(), self.shared.options.allow.join(","));
        let start = format!("{package}{FIELD}");
        let end = format!("{FIELD}{file}{FIELD}{lines}{FIELD}{limit}{FIELD}{allow}");
        quote!(::core::concat!(#start, ::core::module_path!(), #end))
    }
}
