//! Finds the consts of the handlers in `skills(..)`.
//!
//! A const that does not exist would be rustc's to report, under a name that the author never
//! wrote. So each is looked up with a stand-in behind it, which a check then refuses. A glob import
//! puts a module's consts before the stand-in, and a type's own consts come before a trait's.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use crate::arguments::Listed;
use crate::errors::check_at;
use crate::item::{Block, Item, Kind};
use crate::names::const_name;
use crate::site::Site;
use crate::source::{is_punct, is_word};

/// A const stops at its first error, but each costs compile time, so a long list shares them.
const MOST_CHECK_CONSTS: usize = 12;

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
    let Some(site) = listed.first().and_then(|_| Site::of_attribute()) else {
        return Listing { items: TokenStream::new(), skills: listed.iter().map(plain).collect() };
    };
    let mut skills = Vec::new();
    let mut checks = vec![TokenStream::new(); listed.len().min(MOST_CHECK_CONSTS)];
    let (check, lookups) =
        (quote!(#root::__private::check_listed), quote!(#root::__private::Lookup));
    // One import serves all the handlers of a module, as its cost grows with their number.
    let mut groups = BTreeMap::<_, (Ident, Vec<&Listed>)>::new();
    let functions = functions_in(item);
    for (position, entry) in listed.iter().enumerate() {
        let Listed { attributes, prefix, handler, extent } = entry;
        let Some(scope) = scope(entry, &site) else {
            skills.push(plain(entry));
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
            Scope::Here if functions.contains(&handler.to_string()) => quote!(Block),
            Scope::Here => quote!(Here),
            Scope::Module => quote!(Module),
            Scope::Type => quote!(Type),
        };
        let name = handler.to_string();
        let arguments = quote!(#group, #index, #name, #lookups::#lookup);
        let call = check_at(*extent, &check, &arguments);
        checks[position % MOST_CHECK_CONSTS].extend(quote!(#attributes #call;));
    }
    let mut items = TokenStream::new();
    for ((scope, ..), (group, members)) in &groups {
        let (attributes, value) = (&members[0].attributes, look_up(*scope, members, &site, root));
        items.extend(quote!(#attributes const #group: &[#root::Skill] = #value;));
    }
    let checks = checks.iter().filter(|statements| !statements.is_empty());
    items.extend(quote!(#(const _: () = { #checks };)*));
    Listing { items, skills }
}

fn plain(Listed { attributes, prefix, handler, .. }: &Listed) -> TokenStream {
    let name = const_name(handler);
    quote!(#attributes #prefix #name)
}

/// Where the handler is looked up, unless its const is sure to be there or a stand-in could get in
/// its way.
fn scope(Listed { prefix, handler, .. }: &Listed, site: &Site) -> Option<Scope> {
    let tokens: Vec<_> = prefix.clone().into_iter().collect();
    if tokens.is_empty() {
        return (!site.has_skill(handler)).then_some(Scope::Here);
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
fn look_up(scope: Scope, members: &[&Listed], site: &Site, root: &TokenStream) -> TokenStream {
    let prefix = &members[0].prefix;
    let names: Vec<_> = members.iter().map(|member| const_name(&member.handler)).collect();
    // At the call site, where no lint blames the author for an unused one.
    let distinct: BTreeSet<_> = names.iter().map(Ident::to_string).collect();
    let stand_ins = distinct.iter().map(|name| Ident::new(name, Span::call_site()));
    let stand_ins: Vec<_> = stand_ins.collect();
    let import = quote!(use #root::__private::{#(NO_SKILL as #stand_ins),*};);
    match scope {
        Scope::Here => quote!({ #import { use self::*; &[#(#names),*] } }),
        // Older compilers cannot rename such a path, and no item can be taken for it.
        Scope::Module if prefix.clone().into_iter().all(|token| is_relative(&token)) => {
            quote!({ #import { use #prefix *; &[#(#names),*] } })
        }
        Scope::Module => {
            // Before the edition of 2018, a `use` path starts at the crate's root.
            let first = prefix.clone().into_iter().next();
            let is_child = matches!(first, Some(TokenTree::Ident(name)) if site.has_module(&name));
            let start = is_child.then(|| quote!(self::));
            let last = prefix.clone().into_iter().filter(|token| !is_punct(token, ':')).last();
            let span = last.map_or_else(Span::call_site, |module| module.span());
            let renamed = quote_spanned!(span=> {self as __a2a_module});
            // The module is named outside the glob's block, where none of its own items can be taken
            // for it. If rustc cannot find it, that name spoils the list, which silences our checks.
            quote!({
                #import
                use #root::__private::NO_SKILL as __a2a_module;
                {
                    use #start #prefix #renamed;
                    let _ = __a2a_module;
                    { use __a2a_module::*; &[#(#names),*] }
                }
            })
        }
        Scope::Type => quote!({
            trait __A2aStandIn { #(const #stand_ins: #root::Skill = #root::__private::NO_SKILL;)* }
            impl<T: ?::core::marker::Sized> __A2aStandIn for T {}
            &[#(#prefix #names),*]
        }),
    }
}

fn is_relative(token: &TokenTree) -> bool {
    is_punct(token, ':') || ["self", "super", "crate"].iter().any(|word| is_word(token, word))
}

fn functions_in(item: &Item) -> BTreeSet<String> {
    let items = item.body.iter().flat_map(|body| Block::scan(body.stream()).items);
    items
        .filter(|item| item.kind == Kind::Function)
        .filter_map(|item| Some(item.name()?.to_string()))
        .collect()
}
