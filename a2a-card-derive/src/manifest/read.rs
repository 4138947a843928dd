//! Reads all that a manifest says itself: the card without its skills.

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::rules::catalog::MISSING_FIELD;
use a2a_card_core::rules::{DEFAULT_MAX_BYTES, v1_0};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::arguments::{Expression, Reader, Shared, Type, grammar};
use crate::docs::summary;
use crate::item::{Block, Item, Kind, Owner, SelfType};
use crate::source::Extent;

pub struct Manifest<'a> {
    pub card: Node,
    pub reader: Reader<'a>,
    pub shared: Shared,
    /// `card` is among the keys, readable or not.
    pub names_card: bool,
    pub card_name: Option<Ident>,
    pub max_bytes: Option<(u32, Span)>,
    pub listed: Vec<TokenStream>,
    pub skills_key: Option<Span>,
    /// Where `extended_agent_card = false` is written.
    pub denies_extended: Option<Span>,
    /// `None` after a mistake that may have hidden a scheme.
    pub schemes: Option<Node>,
    /// A mistake may have hidden a skill.
    pub may_lack_skills: bool,
}

impl<'a> Manifest<'a> {
    pub fn read(arguments: TokenStream, item: &Item, self_type: SelfType<'a>) -> Self {
        let mut reader = Reader::new(self_type);
        let span = Span::call_site();
        let arguments = reader.arguments(arguments, &grammar::MANIFEST);
        let key_span = |key| arguments.get(key).map(|entry| entry.span);
        let listed = reader.listed_skills(&arguments);
        let may_lack_skills = !reader.mistakes.is_empty();
        let shared = reader.shared(&arguments, Shared::default());

        let mut card = reader.object(&arguments, span);
        reader.describe(&mut card, "agent", || {
            let block = item.body.as_ref().map(|body| Block::inner_attributes(body.stream()));
            summary(item.attributes.iter().chain(block.iter().flatten()))
        });
        if !card.has(v1_0::VERSION.key)
            && let Ok(version) = std::env::var("CARGO_PKG_VERSION")
        {
            let version = Member::new(v1_0::VERSION.key, reader.node(span, Value::Text(version)));
            card.insert_after(v1_0::DESCRIPTION.key, version);
        }
        let denies_extended = complete_capabilities(&mut reader, &mut card);
        let schemes = name_schemes(&mut reader, &mut card);
        let skills = Member::new(v1_0::SKILLS.key, reader.placeholder(Type::List));
        card.insert_after(v1_0::DEFAULT_OUTPUT_MODES.key, skills);

        Self {
            card,
            shared,
            names_card: key_span(&grammar::CARD).is_some(),
            card_name: reader.card_name(&arguments),
            max_bytes: reader.max_bytes(&arguments).zip(key_span(&grammar::MAX_BYTES)),
            listed,
            skills_key: key_span(&grammar::SKILLS),
            denies_extended,
            schemes,
            may_lack_skills,
            reader,
        }
    }

    /// The name of the card's const.
    pub fn const_name(&self) -> Ident {
        self.card_name.clone().unwrap_or_else(|| Ident::new("CARD", Span::call_site()))
    }

    pub fn limit(&self) -> usize {
        self.max_bytes.map_or(DEFAULT_MAX_BYTES, |(limit, _)| limit as usize)
    }
}

/// Writes all three capabilities, and moves the extensions among them.
fn complete_capabilities(reader: &mut Reader, card: &mut Node) -> Option<Span> {
    let given = card.take(v1_0::CAPABILITIES.key).map(|member| member.node);
    let mut denies_extended = None;
    let mut members = Vec::new();
    for key in grammar::CAPABILITIES.keys {
        let flag = match given.as_ref().and_then(|given| given.get(key.json())) {
            None if key.json() == v1_0::EXTENDED_CARD.key => {
                let has_extended =
                    Expression::unchecked(quote!(__A2A_TALLY.has_extended()), Type::Flag);
                reader.deferred(Span::call_site(), has_extended)
            }
            None => Node { place: card.place, value: Value::Bool(false) },
            Some(flag) => {
                if key.json() == v1_0::EXTENDED_CARD.key && flag.is_default() {
                    denies_extended = Some(reader.extent(flag.place).0);
                }
                flag.clone()
            }
        };
        members.push(Member::new(key.json(), flag));
    }
    members.extend(card.take(v1_0::EXTENSIONS.key));
    let place = given.map_or(card.place, |given| given.place);
    let capabilities =
        Member::new(v1_0::CAPABILITIES.key, Node { place, value: Value::Object(members) });
    card.insert_after(v1_0::INTERFACES.key, capabilities);
    denies_extended
}

/// Turns the list of `security_scheme(..)` into the card's map, and gives that map.
fn name_schemes(reader: &mut Reader, card: &mut Node) -> Option<Node> {
    let Some(list) = card.take(v1_0::SCHEMES.key) else {
        return Some(Value::Object(Vec::new()).into());
    };
    let mut members = Vec::new();
    for mut scheme in list.node.items().iter().cloned() {
        let name = scheme.take(grammar::SCHEME_NAME.json()).map(|member| member.node);
        let description = scheme.take(v1_0::NOTE.key);
        let Value::Object(kinds) = &mut scheme.value else { continue };
        if let (Some(description), [kind]) = (description, kinds.as_mut_slice()) {
            kind.node.insert_after("", description);
        }
        match name {
            Some(Node { place, value: Value::Text(key) }) => {
                members.push(Member { key, place, node: scheme })
            }
            Some(_) => {}
            None => {
                let help = "add `name = \"…\"`, which `security(…)` refers to it by";
                reader.error(
                    reader.extent(scheme.place),
                    &MISSING_FIELD,
                    "this scheme has no `name`",
                    help,
                );
            }
        }
    }
    let is_whole = members.len() == list.node.items().len();
    let schemes = Node { place: list.place, value: Value::Object(members) };
    // A placeholder stops the rules from calling a scheme undeclared whose name was unreadable.
    let on_card = if is_whole { schemes.clone() } else { reader.placeholder(Type::Text) };
    card.insert_after(v1_0::CAPABILITIES.key, Member::new(v1_0::SCHEMES.key, on_card));
    is_whole.then_some(schemes)
}

/// The item that a manifest is on.
pub enum Target {
    /// An impl block, a struct or an enum.
    Type(Owner),
    Module(Ident),
}

impl Target {
    pub fn of(item: &Item) -> Option<Self> {
        match item.kind {
            Kind::Module if item.body.is_some() => item.name().map(Self::Module),
            _ => Owner::of(item).map(Self::Type),
        }
    }

    pub fn self_type(&self) -> SelfType<'_> {
        match self {
            Self::Type(owner) => owner.as_self(),
            Self::Module(_) => SelfType::Unknown,
        }
    }

    /// Its name, for the errors that belong to no key.
    pub fn extent(&self) -> Extent {
        match self {
            Self::Type(owner) => {
                let tokens: Vec<_> = owner.self_type.clone().into_iter().collect();
                Extent::of(&tokens, Span::call_site())
            }
            Self::Module(name) => name.span().into(),
        }
    }
}
