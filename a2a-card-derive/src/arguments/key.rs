//! The vocabulary in which the grammar describes a key.

use a2a_card_core::naming::is_respelt;
use a2a_card_core::rules::catalog::Rule;
use a2a_card_core::rules::schema::Field;
use proc_macro2::TokenTree;

use Form::*;

#[derive(Clone, Copy)]
pub enum Form {
    /// A string literal or any const `&str`.
    Text,
    /// A string literal, because it decides the card's shape.
    Literal,
    /// `[text, …]` or any const `&[&str]`.
    List,
    /// Bare, or `= true` or `= false`.
    Flag,
    /// A JSON object in a string literal.
    Params,
    /// `("name" = text, …)`
    Scopes,
    /// `("scheme" = ["scope", …], …)`
    Requirement,
    Group(&'static Grammar),
    /// Steers the macro and is no part of the card.
    Setting,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// Written to the card even when empty, so that the rules judge it.
    Once,
    /// Left off the card when empty or false.
    Optional,
    /// Holds this when left out.
    Default(&'static str),
    /// Each use adds to a list.
    Repeated,
    /// Exactly one of a group's alternatives is given.
    Alternative,
}

pub struct Key {
    pub name: &'static str,
    /// Its entry in the table of fields, if it has one.
    pub field: Option<&'static Field>,
    pub form: Form,
    pub usage: Usage,
    /// What follows the key, for help.
    pub example: &'static str,
    /// One sentence, which an editor shows for it.
    pub doc: &'static str,
    /// What other formats and libraries call it. These are refused, with this key as the fix.
    pub synonyms: &'static [&'static str],
}

/// A key that people try, with why it does not exist and what to write.
pub struct Refusal {
    pub name: &'static str,
    pub rule: &'static Rule,
    pub reason: &'static str,
    pub help: &'static str,
    /// The key that it stands in for, which is then not reported as missing too.
    pub replaces: Option<&'static Key>,
}

impl Refusal {
    pub const fn replacing(self, key: &'static Key) -> Self {
        Self { replaces: Some(key), ..self }
    }
}

/// What a group's alternatives are.
#[derive(Clone, Copy)]
pub struct Choice {
    /// What messages call one.
    pub noun: &'static str,
    /// The field that the card wraps the chosen one in.
    pub wrapper: Option<&'static Field>,
}

pub struct Grammar {
    /// For messages, such as `interface(..)`.
    pub name: &'static str,
    pub keys: &'static [Key],
    pub refusals: &'static [Refusal],
    pub choice: Option<Choice>,
}

impl Grammar {
    /// The key that an entry starts with.
    pub fn key_of(&self, entry: &[TokenTree]) -> Option<&'static Key> {
        let TokenTree::Ident(name) = entry.first()? else { return None };
        let name = name.to_string();
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn refusal(&self, name: &str) -> Option<&'static Refusal> {
        self.refusals.iter().find(|refusal| is_respelt(refusal.name, name))
    }

    pub fn is_nested(&self) -> bool {
        !self.name.starts_with('#')
    }

    pub const fn refusing(self, refusals: &'static [Refusal]) -> Self {
        Self { refusals, ..self }
    }

    pub const fn choosing(self, noun: &'static str, wrapper: Option<&'static Field>) -> Self {
        Self { choice: Some(Choice { noun, wrapper }), ..self }
    }
}

impl Key {
    pub const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub const fn known_as(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    /// The key as help shows it. A group shows the keys that it needs.
    pub fn sample(&self) -> String {
        let Group(grammar) = self.form else { return format!("{}{}", self.name, self.example) };
        let needed = grammar.keys.iter().filter(|key| key.is_needed());
        let chosen = grammar.keys.iter().find(|key| key.usage == Usage::Alternative);
        let entries: Vec<_> = needed.chain(chosen).map(Key::sample).collect();
        match grammar.keys {
            [] => self.name.into(),
            _ if entries.is_empty() => format!("{}{}", self.name, self.example),
            _ => format!("{}({})", self.name, entries.join(", ")),
        }
    }

    /// Whether a group inside an attribute is incomplete without it.
    pub fn is_needed(&self) -> bool {
        self.usage == Usage::Once && matches!(self.form, Text | Literal)
    }

    /// Its key in the JSON tree.
    pub fn json(&self) -> &'static str {
        self.field.map_or(self.name, |field| field.key)
    }
}

pub const fn key(name: &'static str, field: &'static Field, form: Form, usage: Usage) -> Key {
    Key { field: Some(field), ..fieldless(name, form, usage) }
}

pub const fn fieldless(name: &'static str, form: Form, usage: Usage) -> Key {
    let example = match form {
        Text | Literal => r#" = "…""#,
        List => r#" = ["…"]"#,
        Flag | Setting => "",
        Params => r##" = r#"{"key": 1}"#"##,
        Scopes => r#"("name" = "what it grants")"#,
        Requirement => r#"("scheme" = ["scope"])"#,
        Group(_) => "(…)",
    };
    Key { name, field: None, form, usage, example, doc: "", synonyms: &[] }
}

pub const fn setting(name: &'static str, example: &'static str) -> Key {
    Key { example, ..fieldless(name, Setting, Usage::Once) }
}

pub const fn group(name: &'static str, keys: &'static [Key]) -> Grammar {
    Grammar { name, keys, refusals: &[], choice: None }
}

pub const fn refusal(
    name: &'static str,
    rule: &'static Rule,
    reason: &'static str,
    help: &'static str,
) -> Refusal {
    Refusal { name, rule, reason, help, replaces: None }
}
