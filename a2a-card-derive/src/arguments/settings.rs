//! The keys that steer the macros rather than appear on the card.

use a2a_card_core::naming::nearest;
use a2a_card_core::rules::Options;
use a2a_card_core::rules::catalog::{MISSING_FEATURE, RULES, Rule, WRONG_TYPE};
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::entries::{Arguments, FLAG};
use super::grammar::{ALLOW, CARD, CRATE, DISPATCH, MAX_BYTES, SKILLS};
use super::key::Key;
use super::reader::Reader;
use crate::item::const_name;
use crate::source::{Extent, split_at_commas, split_attributes, stream, visible};

/// The settings of both attributes. A collected skill starts from its manifest's.
#[derive(Clone)]
pub struct Shared {
    /// The path of the `a2a_card` crate.
    pub root: TokenStream,
    pub options: Options,
    /// Where `dispatch` is written.
    pub dispatch: Option<Span>,
}

impl Default for Shared {
    fn default() -> Self {
        Self {
            root: quote!(::a2a_card),
            options: Options { attributes: true, ..Options::default() },
            dispatch: None,
        }
    }
}

impl Reader<'_> {
    /// Comes before any value is read, as a computed one names the crate.
    pub fn shared(&mut self, arguments: &Arguments, mut shared: Shared) -> Shared {
        if let Some(root) = self.parsed::<syn::Path>(arguments, &CRATE, "a path") {
            shared.root = root.into_token_stream();
        }
        self.root = shared.root.clone();
        if let Some(entry) = arguments.get(&DISPATCH) {
            shared.dispatch = self.flag(arguments, &DISPATCH).then_some(entry.span);
        }
        if let Some(span) = shared.dispatch.take_if(|_| !cfg!(feature = "dispatch")) {
            let help = r#"in Cargo.toml, give a2a-card `features = ["server"]`"#;
            self.error(span, &MISSING_FEATURE, "`dispatch` needs the feature `server`", help);
        }
        let Some(entry) = arguments.get(&ALLOW) else { return shared };
        let Some(ids) = entry.assigned().and_then(|value| self.literals(value)) else {
            self.wrong_form(entry, "a list of string literals");
            return shared;
        };
        for node in ids.items() {
            let (id, extent) = (node.text().unwrap_or_default(), self.extent(node.place));
            let (message, help) = match Rule::find(id) {
                Some(rule) if rule.can_be_allowed_in_source() => {
                    shared.options.allow.push(id.into());
                    continue;
                }
                Some(_) => (
                    format!("`{id}` cannot be allowed: no valid card breaks it"),
                    format!("remove it, and see `cargo xtask card explain {id}`"),
                ),
                None => {
                    let ids: Vec<_> = RULES.iter().map(|rule| rule.id).collect();
                    let help = match nearest(id, &ids) {
                        Some(meant) => format!("write `{meant}`"),
                        None => "`cargo xtask card explain` lists the rules".into(),
                    };
                    (format!("there is no rule {}", quoted(id)), help)
                }
            };
            self.error(extent, &WRONG_TYPE, &message, &help);
        }
        shared
    }

    pub fn flag(&mut self, arguments: &Arguments, key: &Key) -> bool {
        let Some(entry) = arguments.get(key) else { return false };
        entry.flag().unwrap_or_else(|| {
            self.wrong_form(entry, FLAG);
            false
        })
    }

    pub fn card_name(&mut self, arguments: &Arguments) -> Option<Ident> {
        self.parsed(arguments, &CARD, "the name of the const to define")
    }

    /// The limit, or none at all if it is unreadable, so that no size error follows.
    pub fn max_bytes(&mut self, arguments: &Arguments) -> Option<u32> {
        let entry = arguments.get(&MAX_BYTES)?;
        let literal =
            entry.assigned().and_then(|value| syn::parse2::<syn::LitInt>(stream(value)).ok());
        Some(literal.and_then(|literal| literal.base10_parse().ok()).unwrap_or_else(|| {
            self.wrong_form(entry, "a number literal");
            u32::MAX
        }))
    }

    fn parsed<T: syn::parse::Parse>(
        &mut self,
        arguments: &Arguments,
        key: &Key,
        takes: &str,
    ) -> Option<T> {
        let entry = arguments.get(key)?;
        let parsed = entry.assigned().and_then(|value| syn::parse2(stream(value)).ok());
        if parsed.is_none() {
            self.wrong_form(entry, takes);
        }
        parsed
    }

    /// The const of each handler, behind its `#[cfg]`s.
    pub fn listed_skills(&mut self, arguments: &Arguments) -> Vec<TokenStream> {
        let Some(entry) = arguments.get(&SKILLS) else { return Vec::new() };
        let Some(paths) = entry.enclosed() else {
            self.wrong_form(entry, "its paths in parentheses");
            return Vec::new();
        };
        let mut skills = Vec::new();
        for written in split_at_commas(paths) {
            let tokens = visible(stream(&written));
            let (attributes, path) = split_attributes(&tokens);
            let extent = Extent::of(&written, entry.span);
            let ([prefix @ .., TokenTree::Ident(handler)], Ok(_)) =
                (path, syn::parse2::<syn::ExprPath>(stream(path)))
            else {
                let help = "write the path where it is defined, as in `skills(billing::refund, Desk::track)`";
                self.error(extent, &WRONG_TYPE, "this is not the path of a handler", help);
                continue;
            };
            let Some((prefix, _)) = self.without_self(prefix, extent) else { continue };
            let mut name = const_name(handler);
            if !prefix.is_empty() {
                // As the macro's own work, the path raises no lint such as `unused_qualifications`.
                name.set_span(Span::call_site().located_at(handler.span()));
            }
            skills.push(quote!(#(#attributes)* #prefix #name));
        }
        skills
    }
}
