//! `#[skill]`: reads and checks a skill, and defines its const.

use a2a_card_core::digest::hash;
use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::naming::{kebab_case, sentence};
use a2a_card_core::record::{ENTRY, FIELD, MARKER, NOTE_END, NOTE_KIND, TAG_DIGITS, VERSION};
use a2a_card_core::rules::catalog::{DUPLICATE_KEY, UNLISTED_SKILL, WRONG_TYPE};
use a2a_card_core::rules::check_skill;
use a2a_card_core::rules::essential::is_blank;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use crate::arguments::{Expression, Reader, Shared, Type, grammar};
use crate::errors::compile_error;
use crate::item::{Item, Kind, SkillUse, summary};
use crate::names::const_name;
use crate::self_type::SelfType;
use crate::source::{Extent, location};
use crate::template::{Rendered, Template};

/// Where a skill is written.
pub struct Setting<'a> {
    pub self_type: SelfType<'a>,
    pub shared: Shared,
    /// Its manifest's `securitySchemes`, if a manifest collects it and could read them.
    pub schemes: Option<&'a Node>,
    pub is_collected: bool,
}

pub struct Skill {
    /// The id and where it comes from, if it is a literal.
    pub id: Option<(String, Extent)>,
    root: TokenStream,
    /// Statements that report its mistakes and leave its note.
    pub preamble: TokenStream,
    /// An expression of type `Skill`.
    pub value: TokenStream,
}

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    if SkillUse::strip_mark(&arguments).is_some() {
        return tokens;
    }
    let handler = Item::scan(tokens.clone());
    let span = Span::call_site();
    let addition = match handler.name() {
        Some(_) if handler.attributes.iter().any(|attribute| attribute.meta.name == "skill") => {
            repeated(span)
        }
        Some(name) if handler.kind == Kind::Function => {
            let setting = Setting {
                self_type: SelfType::Unknown,
                shared: Shared::default(),
                schemes: None,
                is_collected: false,
            };
            let skill = Skill::read(arguments, span, &handler, &name, setting);
            skill.define(&handler.visibility, &name, &skill.preamble)
        }
        _ => misplaced(span),
    };
    quote!(#tokens #addition)
}

pub fn misplaced(span: Span) -> TokenStream {
    let message = "`#[skill]` goes on a function or a method";
    compile_error(span, &WRONG_TYPE, message, "move it to the handler that does the work")
}

pub fn repeated(span: Span) -> TokenStream {
    let help = "give each skill a handler of its own, which may call a shared function";
    compile_error(span, &DUPLICATE_KEY, "this handler has more than one `#[skill]`", help)
}

impl Skill {
    pub fn read(
        arguments: TokenStream,
        span: Span,
        handler: &Item,
        name: &Ident,
        setting: Setting,
    ) -> Self {
        let mut reader = Reader::new(setting.self_type);
        let arguments = reader.arguments(arguments, &grammar::SKILL);
        let Shared { root, options } = reader.shared(&arguments, setting.shared);
        let is_extended = reader.flag(&arguments, "extended");
        let mut skill = reader.object(&arguments, span);
        let id = identify(&mut reader, &mut skill, name, &root);
        reader.describe(&mut skill, "skill", || summary(&handler.attributes));
        let mut preamble = reader.enforce(&check_skill(&skill, setting.schemes, &options), &root);

        let mut template = Template::new(&root, &reader.expressions);
        template.node(&skill);
        let Rendered { lead, sum, pieces } = template.finish();

        let place = quote_spanned!(span=> ::core::file!(), ":", ::core::line!());
        let start = format!("{ENTRY}{}{FIELD}", if is_extended { 'x' } else { 'p' });
        let mut end = format!("{FIELD}{}{FIELD}", options.allow.join(","));
        let mut module = None;
        if !setting.is_collected && !UNLISTED_SKILL.is_allowed_by(&options.allow) {
            let tag = handler_tag(name, &lead, &reader.expressions);
            preamble.extend(note(&place, &tag, handler, name));
            end.push_str(&tag);
            module = Some(quote!(::core::module_path!()));
        }

        let [id_text, name, description, tags, examples] =
            ["id", "name", "description", "tags", "examples"]
                .map(|key| rust_value(skill.get(key), &reader));
        let id_hash = Literal::u64_unsuffixed(id.text().map_or(0, |id| hash(id.as_bytes())));
        let mut value = quote! {
            #root::Skill::__new(
                #id_text, #name, #description, #tags, #examples, #id_hash, #lead, #sum,
                ::core::concat!(#start, #place, #end, #module)
            )
        };
        value.extend(pieces.map(|pieces| quote!(.__then(#pieces))));
        value.extend(id.text().is_none().then(|| quote!(.__hash_id())));
        value.extend(is_extended.then(|| quote!(.__extended())));
        let schemes = required_schemes(&skill, setting.schemes);
        value.extend((!schemes.is_empty()).then(|| quote!(.__requires(&[#(#schemes),*]))));

        let id = id.text().map(|text| (text.to_owned(), reader.extent(id.place)));
        Self { id, root, preamble, value }
    }

    pub fn define(
        &self,
        visibility: &TokenStream,
        handler: &Ident,
        preamble: &TokenStream,
    ) -> TokenStream {
        let (name, root, value) = (const_name(handler), &self.root, &self.value);
        quote! {
            /// The skill that the handler of this name declares.
            #visibility const #name: #root::Skill = { #preamble #value };
        }
    }
}

/// Fills in `id` and `name` where they are left out, and gives the id.
fn identify(reader: &mut Reader, skill: &mut Node, handler: &Ident, root: &TokenStream) -> Node {
    let id = skill.get("id").cloned().unwrap_or_else(|| {
        let id = reader.node(handler.span(), Value::Text(kebab_case(&handler.unraw().to_string())));
        skill.insert_after("", Member::new("id", id.clone()));
        id
    });
    if !skill.has("name") {
        let name = match &id.value {
            Value::Text(text) if !is_blank(text) => {
                Node { place: id.place, value: Value::Text(sentence(text)) }
            }
            Value::Deferred(index) => {
                let id = &reader.expressions[*index].tokens;
                let bytes =
                    quote!(#root::__private::sentence::<{ ::core::primitive::str::len(#id) }>(#id));
                let name = quote!(const { #root::__private::text(&const { #bytes }) });
                reader.deferred(handler.span(), Expression::unchecked(name, Type::Text))
            }
            _ => reader.placeholder(Type::Text),
        };
        skill.insert_after("id", Member::new("name", name));
    }
    id
}

/// A text or a list as a Rust expression.
fn rust_value(node: Option<&Node>, reader: &Reader) -> TokenStream {
    match node.map(|node| &node.value) {
        Some(Value::Text(text)) => text.to_token_stream(),
        Some(Value::Deferred(index)) => reader.expressions[*index].tokens.clone(),
        Some(Value::List(items)) => {
            let is_literal = items.iter().all(|item| item.text().is_some());
            let items = items.iter().map(|item| rust_value(Some(item), reader));
            let list = quote!(&[#(#items),*]);
            if is_literal { list } else { quote!(const { #list }) }
        }
        _ => quote!(&[]),
    }
}

/// The schemes for const evaluation to look for, less those reported as undeclared already.
fn required_schemes<'a>(skill: &'a Node, declared: Option<&Node>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for requirement in skill.items_at("securityRequirements") {
        for Member { key, .. } in requirement.members_at("schemes") {
            if declared.is_none_or(|declared| declared.has(key)) && !names.contains(&key.as_str()) {
                names.push(key.as_str());
            }
        }
    }
    names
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
