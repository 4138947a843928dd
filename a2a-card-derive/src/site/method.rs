//! Tells whether a function without `self` is in an impl block, where a call of it needs `Self::`.
//!
//! No code is right in both places: `Self` is an error outside a block, and a manifest cannot
//! name the function instead, as it may be given only the skill's const.

use super::file::SourceFile;
use super::tokens::{Nest, Token, lex, nests_at};

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Free,
    Associated,
}

/// How many macros deep a handler is followed.
const MOST_STEPS: u8 = 3;

/// Where the file's tokens cannot tell, it is a free function.
pub fn is_method() -> bool {
    SourceFile::of_attribute().is_some_and(|file| {
        let outline = Outline { tokens: &lex(&file.text) };
        outline.scope_of_attribute(file.offset) == Some(Scope::Associated)
    })
}

/// A whole file. A scope is `None` where a macro may hide an impl block.
struct Outline<'a> {
    tokens: &'a [Token<'a>],
}

impl<'a> Outline<'a> {
    fn scope_of_attribute(&self, offset: usize) -> Option<Scope> {
        let nests = nests_at(self.tokens, offset)?;
        // The attribute may be the work of another one, which is on a whole block.
        let Nest { siblings, index } = *nests.last()?;
        let item = siblings[index..].iter().map(|token| token.text).take_while(|text| *text != "{");
        let is_on_block = opened_scope(item) == Some(Scope::Associated);
        self.scope_of(&nests, Some(Scope::Free), MOST_STEPS).filter(|_| !is_on_block)
    }

    /// That of the last of `nests`, given the `scope` of the first.
    fn scope_of(&self, nests: &[Nest], mut scope: Option<Scope>, steps: u8) -> Option<Scope> {
        for &nest in nests.split_last()?.1 {
            let header = nest.header();
            let opened = opened_scope(header.iter().copied());
            scope = match (&header[..], nest.called_macro()) {
                ([.., "macro_rules", "!", name], _) => self.scope_of_calls(name, steps),
                (_, Some(name)) => self.scope_of_arguments(name, opened.or(scope), steps),
                // A macro's argument may supply the keyword.
                _ if nest.token().text == "{" && header.contains(&"$") => opened,
                _ => opened.or(scope),
            };
        }
        scope
    }

    /// Where the macro `name` is called. A handler in its rules can serve only one kind of place.
    fn scope_of_calls(&self, name: &str, steps: u8) -> Option<Scope> {
        let steps = steps.checked_sub(1).filter(|_| self.definitions(name).len() == 1)?;
        let calls = all_in(self.tokens).into_iter().filter(|it| it.called_macro() == Some(name));
        let mut calls = calls.filter_map(|call| nests_at(self.tokens, call.token().range.start));
        calls.find_map(|call| self.scope_of(&call, Some(Scope::Free), steps))
    }

    /// Where the macro `name`, called in `outer`, puts the items that it is given.
    fn scope_of_arguments(&self, name: &str, outer: Option<Scope>, steps: u8) -> Option<Scope> {
        let definitions = self.definitions(name);
        let only_chooses = definitions.is_empty() && matches!(name, "cfg_if" | "cfg_select");
        if only_chooses || outer == Some(Scope::Associated) {
            return outer;
        }
        let steps = steps.checked_sub(1)?;
        let uses = definitions.into_iter().flat_map(|rules| item_uses(&rules.inside));
        let mut scopes = uses
            .filter(|nests| nests.iter().all(|nest| nest.called_macro() != Some(name)))
            .map(|nests| self.scope_of(&nests, outer, steps));
        let first = scopes.next()?;
        first.filter(|_| scopes.all(|scope| scope == first))
    }

    fn definitions(&self, name: &str) -> Vec<&'a Token<'a>> {
        let is_definition = |nest: &Nest| nest.follows(&["macro_rules", "!", name]);
        all_in(self.tokens).into_iter().filter(is_definition).map(Nest::token).collect()
    }
}

impl Nest<'_> {
    fn follows(self, words: &[&str]) -> bool {
        let before = self.siblings[..self.index].iter().rev().take(words.len());
        before.map(|token| token.text).eq(words.iter().rev().copied())
    }
}

fn all_in<'a>(siblings: &'a [Token<'a>]) -> Vec<Nest<'a>> {
    let mut nests = Vec::new();
    for (index, token) in siblings.iter().enumerate() {
        nests.push(Nest { siblings, index });
        nests.extend(all_in(&token.inside));
    }
    nests
}

/// Where a macro's `rules` write the variables that may hold an item or its attribute.
fn item_uses<'a>(rules: &'a [Token<'a>]) -> Vec<Vec<Nest<'a>>> {
    let all = all_in(rules);
    let may_hold_item = |name| {
        let is_kind = |nest: &Nest| matches!(nest.token().text, "item" | "tt" | "meta" | "stmt");
        all.iter().any(|nest| is_kind(nest) && nest.follows(&["$", name, ":"]))
    };
    let is_declaration = |it: &Nest| it.siblings.get(it.index + 1).is_some_and(|it| it.text == ":");
    let uses = all.iter().filter(|nest| nest.follows(&["$"]) && !is_declaration(nest));
    let uses = uses.map(|nest| nest.token()).filter(|variable| may_hold_item(variable.text));
    uses.filter_map(|variable| nests_at(rules, variable.range.start)).collect()
}

/// By its first keyword, as `impl` and `fn` also occur in types.
fn opened_scope<'a>(header: impl IntoIterator<Item = &'a str>) -> Option<Scope> {
    header.into_iter().find_map(|word| match word {
        "impl" | "trait" => Some(Scope::Associated),
        "fn" | "mod" | "const" | "static" | "let" => Some(Scope::Free),
        _ => None,
    })
}
