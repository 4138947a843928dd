//! Entries that start with no key of their group, and what the author meant by each.

use a2a_card_core::naming::{folded, nearest};
use a2a_card_core::rules::catalog::{UNKNOWN_FIELD, WRONG_TYPE};
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Delimiter, Span, TokenTree};

use super::entries::{Arguments, Entry};
use super::key::{Form, Key, Usage};
use super::reader::Reader;
use crate::errors::Mistake;
use crate::source::{Extent, as_group, string_value};

/// An entry's mistake, and the key that it stands in for, which is then not missing too.
struct Stray {
    mistake: Mistake,
    meant: Option<&'static Key>,
    /// It is a near miss, so the rest of its group is written as this grammar has it.
    is_misspelt: bool,
}

impl Reader<'_> {
    pub(super) fn refuse_strays(&mut self, parts: &[Vec<TokenTree>], arguments: &mut Arguments) {
        let grammar = arguments.grammar;
        let mut reported: Vec<String> = Vec::new();
        let mut is_foreign = false;
        for part in parts {
            let Stray { mistake, meant, is_misspelt } = match part.first() {
                Some(TokenTree::Ident(name)) => {
                    unknown_key(&name.to_string(), name.span(), arguments)
                }
                _ => unnamed(part, arguments),
            };
            let span = mistake.extent.0;
            arguments.entries.extend(meant.map(|key| Entry { key, span, rest: None }));
            // A scheme or a flow in another format's shape is one mistake, however many keys it has.
            let is_same_shape = is_foreign && !is_misspelt && grammar.choice.is_some();
            if !is_same_shape && !reported.contains(&mistake.finding.help) {
                reported.push(mistake.finding.help.clone());
                self.mistakes.push(mistake);
            }
            if !is_misspelt && !is_foreign && grammar.is_nested() {
                is_foreign = true;
                stand_in_for_the_rest(span, meant, arguments);
            }
        }
    }
}

/// A foreign entry may hold any of the values that its group lacks.
fn stand_in_for_the_rest(span: Span, meant: Option<&Key>, arguments: &mut Arguments) {
    let keys = arguments.grammar.keys;
    let chosen = keys.iter().find(|key| key.usage == Usage::Alternative);
    for entry in &mut arguments.entries {
        if entry.key.usage == Usage::Alternative && meant.is_some() {
            entry.rest = None;
        }
    }
    let needed = keys.iter().filter(|key| key.is_needed()).chain(chosen);
    arguments.entries.extend(needed.map(|key| Entry { key, span, rest: None }));
}

fn unnamed(tokens: &[TokenTree], arguments: &Arguments) -> Stray {
    let grammar = arguments.grammar;
    let is_list = tokens.first().is_some_and(|first| as_group(first, Delimiter::Bracket).is_some());
    let list = grammar.keys.iter().find(|key| is_list && matches!(key.form, Form::List));
    let is_lacking = |key: &&Key| {
        let is_written = |entry: &Entry| entry.key.name == key.name && entry.rest.is_some();
        (key.is_needed() || key.usage == Usage::Alternative)
            && !arguments.entries.iter().any(is_written)
    };
    let meant = list.or(grammar.keys.iter().find(is_lacking)).or(grammar.keys.first());
    let message = format!("`{}` takes named keys", grammar.name);
    let named = match tokens {
        [TokenTree::Literal(literal)] => {
            string_value(literal).and_then(|name| grammar.refusal(&name))
        }
        _ => None,
    };
    let help = match (named, meant) {
        (Some(refusal), _) => refusal.help.into(),
        (None, Some(key)) => format!("write `{}`", key.sample()),
        (None, None) => "remove this".into(),
    };
    let mistake = Mistake::new(Extent::of(tokens, Span::call_site()), &WRONG_TYPE, &message, &help);
    Stray { mistake, meant, is_misspelt: false }
}

fn unknown_key(name: &str, span: Span, arguments: &Arguments) -> Stray {
    let grammar = arguments.grammar;
    let message = format!("`{}` has no key {}", grammar.name, quoted(name));
    let spelling = folded(name.trim_start_matches("r#"));
    let is_spelt = |other: &str| folded(other) == spelling;
    if let Some(refusal) = grammar.refusal(&spelling) {
        let message = format!("{message}: {}", refusal.reason);
        let mistake = Mistake::new(span, refusal.rule, &message, refusal.help);
        return Stray { mistake, meant: refusal.replaces, is_misspelt: false };
    }
    let stray = |help: &str, meant, is_misspelt| Stray {
        mistake: Mistake::new(span, &UNKNOWN_FIELD, &message, help),
        meant,
        is_misspelt,
    };
    let names: Vec<_> = grammar.keys.iter().map(|key| key.name).collect();
    let json_names: Vec<_> = grammar.keys.iter().map(|key| key.json()).collect();
    let near = nearest(name, &names).or_else(|| nearest(name, &json_names));
    let is_near = |key: &&Key| [Some(key.name), Some(key.json())].contains(&near);
    let is_synonym = |key: &&Key| key.synonyms.iter().any(|synonym| is_spelt(synonym));
    if let Some(key) = grammar.keys.iter().find(is_synonym) {
        return stray(&format!("write `{}`", key.sample()), Some(key), false);
    }
    if let Some(key) = grammar.keys.iter().find(is_near) {
        return stray(&format!("write `{}`", key.sample()), Some(key), true);
    }
    let given = arguments.entries.iter().map(|entry| entry.key);
    if let Some((group, nested)) =
        nested_key(given, &is_spelt).or_else(|| nested_key(grammar.keys, &is_spelt))
    {
        return stray(&format!("it belongs inside a group: write `{nested}`"), Some(group), false);
    }
    match names.as_slice() {
        [] => stray("remove it", None, false),
        _ => stray(&format!("the keys are `{}`", names.join("`, `")), None, false),
    }
}

/// The group among `keys` that has such a key at any depth, and that key in its place.
fn nested_key(
    keys: impl IntoIterator<Item = &'static Key>,
    is_spelt: &dyn Fn(&str) -> bool,
) -> Option<(&'static Key, String)> {
    keys.into_iter().find_map(|group| {
        let Form::Group(inner) = group.form else { return None };
        let own = inner.keys.iter().find(|key| is_spelt(key.name)).map(Key::sample);
        let entry = own.or_else(|| Some(nested_key(inner.keys, is_spelt)?.1))?;
        Some((group, format!("{}({entry}, …)", group.name)))
    })
}
