//! Code for rust-analyzer alone, which completes and explains an attribute's keys.
//!
//! The editor treats a token in an attribute as what it becomes in the expansion. So each group
//! becomes a struct with a documented field for each key, and the author's keys its fields.
//!
//! To complete, it expands the attribute twice, once with a word added at the cursor, and looks at
//! the same offset in both. So hints come before any output that the word could change.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use crate::arguments::grammar::{MANIFEST, SKILL, SKILLS};
use crate::arguments::key::{Form, Grammar, Key};
use crate::item::{Block, Item, Kind, SelfType};
use crate::source::{as_group, is_word, split_at_commas, split_attributes, stream};

/// The word that rust-analyzer adds at the cursor.
const CURSOR_WORD: &str = "raCompletionMarker";

/// Asks who runs the macro: a `cfg` would have every build parse the hints, and warn of its name.
pub fn is_editor() -> bool {
    std::env::current_exe().is_ok_and(|program| {
        program.file_name().is_some_and(|name| name.to_string_lossy().contains("rust-analyzer"))
    })
}

/// A block statement for the `arguments` of a group, and for those of each group in it.
pub fn hints(arguments: TokenStream, grammar: &Grammar, self_type: SelfType) -> TokenStream {
    let (mut written, mut nested) = (Vec::new(), TokenStream::new());
    for entry in split_at_commas(arguments) {
        let Some(TokenTree::Ident(name)) = entry.first() else { continue };
        let key = grammar.key_of(&entry);
        // A keyword would break the expression.
        if syn::parse2::<Ident>(quote!(#name)).is_ok() {
            written.push(name.clone());
        } else if let Some(key) = key {
            written.push(field_name(key, name.span()));
        }
        let enclosed = entry.get(1).and_then(|group| as_group(group, Delimiter::Parenthesis));
        match (key, enclosed) {
            (Some(Key { form: Form::Group(inner), .. }), Some(group)) => {
                nested.extend(hints(group.stream(), inner, self_type));
            }
            (Some(key), Some(group)) if key.name == SKILLS.name => {
                nested.extend(handlers(group.stream(), self_type));
            }
            _ => {}
        }
    }
    let fields = grammar.keys.iter().map(field);
    // One value for each key, as the editor would not offer a repeatable key that is there already.
    // The last is where the next key would be, and has to be as long as one that has a key.
    quote!({
        #[allow(dead_code)]
        struct Keys { #(#fields,)* }
        const fn __any<T>() -> T { loop {} }
        #(Keys { #written: __any(), ..__any() };)*
        Keys { ..::core::convert::identity(__any()) };
        #nested
    })
}

fn field(key: &Key) -> TokenStream {
    let name = field_name(key, Span::call_site());
    let doc = format!("{}\n\n`{}`", key.doc, key.sample());
    let of_type = match key.form {
        Form::Text | Form::Literal | Form::Params => quote!(&'static str),
        Form::List => quote!(&'static [&'static str]),
        Form::Flag => quote!(bool),
        Form::Scopes | Form::Requirement | Form::Group(_) | Form::Setting => quote!(()),
    };
    quote!(#[doc = #doc] #name: #of_type)
}

/// No field can be named `crate`.
fn field_name(key: &Key, span: Span) -> Ident {
    Ident::new(if key.name == "crate" { "crate_" } else { key.name }, span)
}

/// Each path as a value.
fn handlers(paths: TokenStream, self_type: SelfType) -> TokenStream {
    let paths = split_at_commas(paths).into_iter().map(|entry| {
        let path = match split_attributes(&entry).1 {
            [first, rest @ ..] if is_word(first, "Self") => quote!(__Self #(#rest)*),
            path => stream(path),
        };
        // The editor adds `()` to a function that lacks them. A lasting call would have to fit.
        let call = path.to_string().contains(CURSOR_WORD).then(|| quote!(()));
        quote!(#path #call)
    });
    let alias = match self_type {
        SelfType::Known(owner) => Some(quote!(type __Self = #owner;)),
        SelfType::Unknown | SelfType::Generic => None,
    };
    // The last statement is where the next path would be.
    quote!({
        #alias
        #(let _ = #paths;)*
        let _ = drop::<()>;
    })
}

/// For a manifest and for the skills in its block.
pub fn manifest_hints(
    arguments: &TokenStream,
    item: &TokenStream,
    self_type: SelfType,
) -> TokenStream {
    let mut statements = hints(arguments.clone(), &MANIFEST, self_type);
    add_skills(Item::scan(item.clone()), &mut statements);
    quote!(const _: () = { #statements };)
}

fn add_skills(mut item: Item, statements: &mut TokenStream) {
    let mut uses = Vec::new();
    for attribute in &mut item.attributes {
        attribute.claim_skills(&mut uses);
    }
    statements
        .extend(uses.into_iter().map(|skill| hints(skill.arguments, &SKILL, SelfType::Unknown)));
    if let (Kind::Impl | Kind::Module, Some(body)) = (item.kind, &item.body) {
        Block::scan(body.stream()).items.into_iter().for_each(|item| add_skills(item, statements));
    }
}
