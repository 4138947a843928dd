//! The vocabulary in which each rule set describes its document.

use super::catalog::Rule;
use crate::json::Value;
use crate::naming::snake_case;

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    SkillId,
    Url,
    /// A URL, or an image inline.
    IconUrl,
    /// An interface's address, whose form depends on the binding under this key.
    Endpoint(&'static str),
    Binding,
    /// A whole number that is not negative.
    Count,
    /// A 0.3 card's version, which may have a patch number.
    Release,
    ProtocolVersion,
    MediaType,
    Choice(&'static [&'static str]),
    Bool,
    Tags,
    /// Any JSON object.
    Struct,
    List(&'static Kind),
    Map(&'static Kind),
    Object(&'static Shape),
    /// An object with exactly one of the shape's fields.
    OneOf(&'static Shape),
    /// An object whose `type` names the field that gives its shape.
    Tagged(&'static Shape),
}

impl Kind {
    /// Whether `value` is of this kind's JSON type.
    pub fn fits(self, value: &Value) -> bool {
        use Kind::*;
        match value {
            Value::Text(_) => self.is_text(),
            Value::Number(_) => matches!(self, Count),
            Value::Bool(_) => matches!(self, Bool),
            Value::List(_) => matches!(self, Tags | List(_)),
            Value::Object(_) => matches!(self, Struct | Map(_) | Object(_) | OneOf(_) | Tagged(_)),
            _ => false,
        }
    }

    pub fn is_text(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Text | SkillId
                | Url
                | IconUrl
                | Endpoint(_)
                | Binding
                | Release
                | ProtocolVersion
                | MediaType
                | Choice(_)
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    /// Present, and not blank or an empty list.
    Required,
    /// Present, though it may be empty.
    Present,
    /// The schema lets it be left out, but clients need it. An attribute requires it.
    Advised,
    /// Means something even when it holds `false` or `""`: proto's `optional`, or a message.
    Explicit,
    /// Holding the default value is the same as being absent.
    Implicit,
}

impl Presence {
    /// Whether leaving the field out is a finding.
    pub fn is_expected(self) -> bool {
        matches!(self, Self::Required | Self::Present | Self::Advised)
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub key: &'static str,
    pub kind: Kind,
    pub presence: Presence,
    /// A JSON value to show in help; for text and lists it is valid Rust too.
    pub example: &'static str,
    /// The attribute's key and what follows it, where they are not `snake_case_key = example`.
    pub(super) attribute: Option<(&'static str, &'static str)>,
    pub is_deprecated: bool,
}

impl Field {
    pub const fn written(self, key: &'static str, example: &'static str) -> Self {
        Self { attribute: Some((key, example)), ..self }
    }

    pub const fn deprecated(self) -> Self {
        Self { is_deprecated: true, ..self }
    }

    pub const fn with(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    /// The key that says this field in an attribute.
    pub fn attribute_key(&self) -> String {
        self.attribute.map_or_else(|| snake_case(self.key), |(key, _)| key.to_owned())
    }

    /// That key with an example of its value.
    pub fn attribute_entry(&self) -> String {
        match self.attribute {
            Some((key, example)) => format!("{key}{example}"),
            None => format!("{} = {}", snake_case(self.key), self.example),
        }
    }
}

pub const fn required(key: &'static str, kind: Kind, example: &'static str) -> Field {
    Field {
        key,
        kind,
        presence: Presence::Required,
        example,
        attribute: None,
        is_deprecated: false,
    }
}

pub const fn explicit(key: &'static str, kind: Kind, example: &'static str) -> Field {
    Field { presence: Presence::Explicit, ..required(key, kind, example) }
}

pub const fn implicit(key: &'static str, kind: Kind, example: &'static str) -> Field {
    Field { presence: Presence::Implicit, ..required(key, kind, example) }
}

/// A key from another version or format that turns up in this shape.
pub struct Stray {
    pub key: &'static str,
    pub rule: &'static Rule,
    /// Completes a sentence that starts with the key.
    pub problem: &'static str,
    pub help: &'static str,
    /// The field that it stands in for, which is then not reported as missing too.
    pub replaces: Option<&'static str>,
}

/// What the rules must know of an object beyond its fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// A 1.0 security scheme, which 0.3 writes without its wrapper.
    Scheme,
    /// A 1.0 security requirement, which 0.3 writes without `schemes`.
    Requirement,
    /// Part of an MCP tool list, where data of one's own goes in `_meta`.
    Mcp,
    /// Takes any further keys.
    Open,
}

pub struct Shape {
    /// What messages call such an object.
    pub noun: &'static str,
    pub role: Role,
    pub fields: &'static [Field],
    pub strays: &'static [Stray],
}

impl Shape {
    pub const fn of(noun: &'static str, fields: &'static [Field]) -> Self {
        Self { noun, role: Role::Plain, fields, strays: &[] }
    }

    pub const fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn with_strays(self, strays: &'static [Stray]) -> Self {
        Self { strays, ..self }
    }

    pub fn field(&self, key: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn keys(&self) -> Vec<&'static str> {
        self.fields.iter().map(|field| field.key).collect()
    }
}

/// A field that holds one alternative of a scheme or a flow.
macro_rules! variant {
    ($key:literal, $noun:literal, $fields:expr) => {
        explicit($key, Object(&Shape::of($noun, $fields)), "{…}")
    };
}
pub(super) use variant;
