//! Writes a skill as a const expression.

use a2a_card_core::digest::hash;
use a2a_card_core::json::{Node, Value};
use a2a_card_core::record::{ENTRY, FIELD, MARKER, NOTE_END, NOTE_KIND, TAG_DIGITS, VERSION};
use a2a_card_core::rules::DEFAULT_MAX_BYTES;
use a2a_card_core::rules::v1_0::{DESCRIPTION, EXAMPLES, SKILL_ID, SKILL_NAME, TAGS};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::check::CheckedSkill;
use super::read::Skill;
use crate::arguments::{Expression, Shared, Type};
use crate::item::{Item, const_name};
use crate::source::{location, refilled};
use crate::template::{Rendered, Template};

pub struct Emitted<'a> {
    root: &'a TokenStream,
    pub const_name: Ident,
    /// Statements that report its mistakes.
    pub checks: TokenStream,
    note: TokenStream,
    /// An expression of type `Skill`.
    pub value: TokenStream,
    /// Items to go beside the const of a skill that no manifest collects.
    pub beside: TokenStream,
}

pub fn emit<'a>(skill: &'a Skill, checked: CheckedSkill) -> Emitted<'a> {
    let (Shared { root, options, .. }, expressions) = (&skill.shared, &skill.reader.expressions);

    let mut template = Template::new(root, expressions);
    template.node(&skill.json);
    let Rendered { lead, sum, pieces } = template.finish();

    let place = quote_spanned!(skill.span=> ::core::file!(), ":", ::core::line!());
    let start = format!("{ENTRY}{}{FIELD}", if skill.is_extended { 'x' } else { 'p' });
    let mut end = format!("{FIELD}{}{FIELD}", options.allow.join(","));
    let (mut module, mut left_note) = (None, TokenStream::new());
    if checked.must_be_listed {
        let tag = handler_tag(skill.handler_name, &lead, expressions);
        left_note = note(&place, &tag, skill.handler, skill.handler_name);
        end.push_str(&tag);
        module = Some(quote!(::core::module_path!()));
    }

    let [id, name, description, tags, examples] =
        [&SKILL_ID, &SKILL_NAME, &DESCRIPTION, &TAGS, &EXAMPLES]
            .map(|field| rust_value(skill.json.get(field.key), expressions, root));
    let literal_id = skill.literal_id();
    // As in `Skill::__hash_id`, so that a literal and a const id hash alike.
    let hashed_id = literal_id.filter(|(id, _)| id.len() <= DEFAULT_MAX_BYTES);
    let id_hash = Literal::u64_unsuffixed(hashed_id.map_or(0, |(id, _)| hash(id.as_bytes())));
    let mut value = quote! {
        #root::Skill::__new(
            #id, #name, #description, #tags, #examples, #id_hash, #lead, #sum,
            ::core::concat!(#start, #place, #end, #module)
        )
    };
    value.extend(pieces.map(|pieces| quote!(.__then(#pieces))));
    value.extend(literal_id.is_none().then(|| quote!(.__hash_id())));
    value.extend(skill.is_extended.then(|| quote!(.__extended())));
    let schemes = &checked.required_schemes;
    value.extend((!schemes.is_empty()).then(|| quote!(.__requires(&[#(#schemes),*]))));
    let (const_name, checks) = (const_name(skill.handler_name), checked.checks);
    let emitted =
        Emitted { root, const_name, checks, note: left_note, value, beside: TokenStream::new() };
    #[cfg(feature = "dispatch")]
    let emitted = emitted.with_handler(skill);
    emitted
}

impl Emitted<'_> {
    pub fn define(&self, visibility: &TokenStream, preamble: &TokenStream) -> TokenStream {
        let Self { root, const_name, note, value, .. } = self;
        quote! {
            /// The skill that the handler of this name declares.
            #visibility const #const_name: #root::Skill = { #preamble #note #value };
        }
    }

    /// A handler that can have no const beside it. Its body defines the const on `owner`
    /// instead, so that what names the skill raises no second error.
    pub fn stranded(&self, handler: TokenStream, owner: &str) -> TokenStream {
        let mut handler = Item::scan(handler);
        if let (Ok(owner), Some(body)) = (syn::parse_str::<Ident>(owner), &mut handler.body) {
            let (definition, statements) = (self.define(&quote!(pub), &self.checks), body.stream());
            let block =
                quote!(#[allow(dead_code, non_local_definitions)] impl #owner { #definition });
            *body = refilled(body, quote!(#block { #statements }));
        }
        handler.into_token_stream()
    }

    #[cfg(feature = "dispatch")]
    fn with_handler(mut self, skill: &Skill) -> Self {
        use super::read::Setting;
        use crate::dispatch::{Callee, glue};
        use crate::site::is_method;

        let Skill { handler, handler_name, .. } = skill;
        let callee = match skill.setting {
            _ if skill.shared.dispatch.is_none() => return self,
            Setting::Collected { owner, .. } => owner.map_or(Callee::Function, Callee::Of),
            Setting::Alone if handler.takes_self() || is_method() => Callee::Method,
            Setting::Alone => {
                // An impl block refuses this, so a method never calls a function of the same name.
                self.beside = quote! { const _: () = (); };
                Callee::Function
            }
        };
        // After a mistake the skill still has something, so that its manifest adds no second error.
        let handler = glue(handler, handler_name, callee, self.root).unwrap_or_else(|mistakes| {
            self.checks.extend(quote!(#(#mistakes)*));
            quote!(&())
        });
        self.value.extend(quote!(.__calls(#handler)));
        self
    }
}

/// A text or a list as a Rust expression.
fn rust_value(node: Option<&Node>, expressions: &[Expression], root: &TokenStream) -> TokenStream {
    match node.map(|node| &node.value) {
        Some(Value::Text(text)) => text.to_token_stream(),
        Some(Value::Deferred(index)) => match &expressions[*index] {
            Expression { tokens: id, of_type: Type::Sentence, .. } => {
                let private = quote!(#root::__private);
                let bytes = quote!(#private::sentence::<{ #private::sentence_len(#id) }>(#id));
                quote!(const { #private::default_name(#id, &const { #bytes }) })
            }
            expression => expression.tokens.clone(),
        },
        Some(Value::List(items)) => {
            let is_literal = items.iter().all(|item| item.text().is_some());
            let items = items.iter().map(|item| rust_value(Some(item), expressions, root));
            let list = quote!(&[#(#items),*]);
            if is_literal { list } else { quote!(const { #list }) }
        }
        _ => quote!(&[]),
    }
}

/// With the module path and the line, this tells handlers apart: one `macro_rules!`
/// call can define several, even of one name in different impl blocks.
fn handler_tag(name: &Ident, json: &str, expressions: &[Expression]) -> String {
    let mut identity = format!("{name}{}{json}", location(name.span()).1);
    identity.extend(expressions.iter().map(|expression| expression.tokens.to_string()));
    format!("{:0TAG_DIGITS$x}", hash(identity.as_bytes()) as u32)
}

/// Tells the tool that this handler exists, so that it can see when no card lists it.
fn note(place: &TokenStream, tag: &str, handler: &Item, name: &Ident) -> TokenStream {
    let start = format!("{MARKER}{}{}", NOTE_KIND as char, VERSION as char);
    let middle = format!("{FIELD}{tag}");
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    let kind = if handler.takes_self() { 'm' } else { 'f' };
    let end = format!("{FIELD}{package}{FIELD}{name}{FIELD}{kind}{NOTE_END}");
    quote! {
        #[used]
        static __A2A_NOTE: &str = ::core::concat!(#start, #place, #middle, ::core::module_path!(), #end);
    }
}
