//! Finds the consts of the handlers in `skills(..)`.
//!
//! A const that does not exist would be rustc's to report, under a name that the author never
//! wrote. So each is looked up with a stand-in behind it, which a check then refuses. A glob import
//! puts a module's consts before the stand-in, and a type's own consts come before a trait's.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::arguments::Listed;
use crate::errors::check_at;
use crate::item::{Block, Item, Kind};
use crate::names::const_name;
use crate::site::Site;
use crate::source::{is_punct, is_word};

pub struct Listing {
    /// The items that `skills` refer to, and their checks.
    pub items: TokenStream,
    /// An element of a list of `Skill` for each handler, behind its `#[cfg]`s.
    pub skills: Vec<TokenStream>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Here,
    Module,
    Type,
}

pub fn listing(listed: &[Listed], item: &Item, root: &TokenStream) -> Listing {
    // Inside a function, a glob import could not reach the handlers beside the manifest.
    let site = if listed.is_empty() { None } else { Site::of_attribute() };
    let mut skills = Vec::new();
    let mut checks = TokenStream::new();
    // One import serves all the handlers of a module, as its cost grows with their number.
    let mut groups = BTreeMap::<_, (Ident, Vec<&Listed>)>::new();
    let functions = if site.is_some() { functions_in(item) } else { Vec::new() };
    for entry in listed {
        let Listed { attributes, prefix, handler, extent } = entry;
        let Some(scope) = site.as_ref().and_then(|site| scope(entry, site)) else {
            let name = const_name(handler);
            skills.push(quote!(#attributes #prefix #name));
            continue;
        };
        let number = groups.len();
        let (group, members) = groups
            .entry((scope, attributes.to_string(), prefix.to_string()))
            .or_insert_with(|| (format_ident!("__A2A_LISTED_{number}"), Vec::new()));
        let index = members.len();
        members.push(entry);
        skills.push(quote!(#attributes #group[#index]));

        let lookup = match scope {
            Scope::Here if functions.contains(handler) => quote!(Block),
            Scope::Here => quote!(Here),
            Scope::Module => quote!(Module),
            Scope::Type => quote!(Type),
        };
        let name = handler.to_string();
        let arguments = quote!(&#group[#index], #name, #root::__private::Lookup::#lookup);
        let call = check_at(*extent, &quote!(#root::__private::check_listed), &arguments);
        checks.extend(quote!(#attributes const _: () = #call;));
    }
    let mut items = TokenStream::new();
    for ((scope, ..), (group, members)) in &groups {
        let (attributes, value) = (&members[0].attributes, look_up(*scope, members, root));
        items.extend(quote!(#attributes const #group: &[#root::Skill] = #value;));
    }
    items.extend(checks);
    Listing { items, skills }
}

/// Where the handler is looked up, unless a stand-in could get in the way of its const.
fn scope(Listed { prefix, handler, .. }: &Listed, site: &Site) -> Option<Scope> {
    let tokens: Vec<_> = prefix.clone().into_iter().collect();
    if tokens.is_empty() {
        return Some(Scope::Here);
    }
    if tokens.iter().any(|token| is_word(token, "as")) {
        return None;
    }
    let path = &tokens[usize::from(is_punct(&tokens[0], '<'))..];
    let name = path
        .split(|token| is_punct(token, '<'))
        .next()?
        .iter()
        .rev()
        .find_map(|token| matches!(token, TokenTree::Ident(_)).then(|| token.to_string()))?;
    let is_type = tokens.iter().any(|token| is_punct(token, '<'))
        || !name.starts_with(char::is_lowercase)
        || site.declares_type(&name);
    if !is_type {
        return Some(Scope::Module);
    }
    (!site.may_come_from_trait(&name, handler)).then_some(Scope::Type)
}

/// A list of the skills of `members`, which share a prefix.
fn look_up(scope: Scope, members: &[&Listed], root: &TokenStream) -> TokenStream {
    let prefix = &members[0].prefix;
    let names: Vec<_> = members.iter().map(|member| const_name(&member.handler)).collect();
    // At the call site, where no lint blames the author for an unused one.
    let distinct: BTreeSet<_> = names.iter().map(Ident::to_string).collect();
    let stand_ins = distinct.iter().map(|name| Ident::new(name, Span::call_site()));
    let import = match scope {
        Scope::Type => {
            return quote!({
                trait __A2aStandIn { #(const #stand_ins: #root::Skill = #root::__private::NO_SKILL;)* }
                impl<T: ?::core::marker::Sized> __A2aStandIn for T {}
                &[#(#prefix #names),*]
            });
        }
        Scope::Here => quote!(
            use self::*;
        ),
        Scope::Module => quote!(
            use __a2a_module::*;
        ),
    };
    let module = (scope == Scope::Module).then(|| import_module(prefix));
    quote!({
        #module
        use #root::__private::{#(NO_SKILL as #stand_ins),*};
        { #import &[#(#names),*] }
    })
}

/// Names the module outside the glob's block, where none of its own items can be taken for it.
fn import_module(prefix: &TokenStream) -> TokenStream {
    let mut path: Vec<_> = prefix.clone().into_iter().collect();
    // In this crate's edition: in that of 2015, a `use` path starts at the crate's root.
    if let Some(first @ TokenTree::Ident(_)) = path.first_mut() {
        first.set_span(first.span().resolved_at(Span::mixed_site()));
    }
    quote!(use #(#path)* {self as __a2a_module};)
}

fn functions_in(item: &Item) -> Vec<Ident> {
    let items = item.body.iter().flat_map(|body| Block::scan(body.stream()).items);
    items.filter(|item| item.kind == Kind::Function).filter_map(|item| item.name()).collect()
}
