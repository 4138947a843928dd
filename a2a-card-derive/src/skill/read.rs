//! Reads a skill from its attribute and its handler.

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::naming::{kebab_case, sentence};
use a2a_card_core::rules::essential::is_blank;
use a2a_card_core::rules::v1_0::{SKILL_ID, SKILL_NAME};
use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;

use crate::arguments::{Expression, Reader, Shared, Type, grammar};
use crate::docs::summary;
use crate::item::{Item, Owner, SelfType};
use crate::source::Extent;

/// Where a skill is written.
#[derive(Clone, Copy)]
pub enum Setting<'a> {
    Alone,
    /// With the type of its impl block, if it is in one.
    Collected {
        owner: Option<&'a Owner>,
        inherited: &'a Shared,
    },
}

pub struct Skill<'a> {
    pub handler: &'a Item,
    pub handler_name: &'a Ident,
    /// Of the attribute.
    pub span: Span,
    pub json: Node,
    pub reader: Reader<'a>,
    pub shared: Shared,
    pub is_extended: bool,
    pub setting: Setting<'a>,
}

impl<'a> Skill<'a> {
    pub fn read(
        arguments: TokenStream,
        span: Span,
        handler: &'a Item,
        handler_name: &'a Ident,
        setting: Setting<'a>,
    ) -> Self {
        let (self_type, inherited) = match setting {
            Setting::Alone => (SelfType::Unknown, Shared::default()),
            Setting::Collected { owner, inherited } => {
                (owner.map_or(SelfType::Unknown, Owner::as_self), inherited.clone())
            }
        };
        let mut reader = Reader::new(self_type);
        let arguments = reader.arguments(arguments, &grammar::SKILL);
        let shared = reader.shared(&arguments, inherited);
        let is_extended = reader.flag(&arguments, &grammar::EXTENDED);
        let mut json = reader.object(&arguments, span);
        identify(&mut reader, &mut json, handler_name);
        reader.describe(&mut json, "skill", || summary(&handler.attributes));
        Self { handler, handler_name, span, json, reader, shared, is_extended, setting }
    }

    /// The id and where it comes from, if it is a literal.
    pub fn literal_id(&self) -> Option<(&str, Extent)> {
        let id = self.json.get(SKILL_ID.key)?;
        Some((id.text()?, self.reader.extent(id.place)))
    }
}

/// Fills in `id` and `name` where they are left out.
fn identify(reader: &mut Reader, skill: &mut Node, handler: &Ident) {
    let id = skill.get(SKILL_ID.key).cloned().unwrap_or_else(|| {
        let id = reader.node(handler.span(), Value::Text(kebab_case(&handler.unraw().to_string())));
        skill.insert_after("", Member::new(SKILL_ID.key, id.clone()));
        id
    });
    if !skill.has(SKILL_NAME.key) {
        let name = match &id.value {
            Value::Text(text) if !is_blank(text) => {
                Node { place: id.place, value: Value::Text(sentence(text)) }
            }
            Value::Deferred(index) => {
                let id = reader.expressions[*index].tokens.clone();
                reader.deferred(handler.span(), Expression::unchecked(id, Type::Sentence))
            }
            _ => reader.placeholder(Type::Text),
        };
        skill.insert_after(SKILL_ID.key, Member::new(SKILL_NAME.key, name));
    }
}
