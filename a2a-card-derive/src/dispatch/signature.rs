//! What the server must know of a handler's signature, and the ones that it cannot call.

use a2a_card_core::rules::catalog::HANDLER_SIGNATURE;
use proc_macro2::{Delimiter, Span, TokenTree};

use super::parameter::{Parameter, mistake};
use crate::errors::Mistake;
use crate::item::Item;
use crate::source::{Extent, as_group, is_punct, is_word, outermost, visible};

pub struct Signature {
    pub parameters: Vec<Parameter>,
    /// It is `async`, or returns a future.
    pub is_awaited: bool,
    /// The return type, or else the name.
    pub output: Extent,
}

impl Signature {
    /// No mistakes and no signature if it is half typed, which rustc reports.
    pub fn read(handler: &Item) -> Result<Self, Vec<Mistake>> {
        let tokens = visible(handler.signature().iter().cloned().collect());
        let list = outermost(&tokens).find_map(|index| {
            Some((index, as_group(&tokens[index], Delimiter::Parenthesis)?.stream()))
        });
        let (index, list) = list.ok_or_else(Vec::new)?;
        let mut mistakes = Vec::from_iter(type_parameter(tokens.get(1..index).unwrap_or_default()));
        let is_generic = !mistakes.is_empty();
        if let Some(word) = handler.qualifiers().iter().find(|word| is_word(word, "unsafe")) {
            let help = "make the handler safe, with an `unsafe` block inside it";
            let message = "no caller can keep an `unsafe` function's conditions";
            mistakes.push(mistake(std::slice::from_ref(word), message, help));
        }
        let mut parameters = Vec::new();
        for tokens in split(&visible(list)) {
            match Parameter::read(tokens) {
                Ok(parameter) => parameters.push(parameter),
                Err(_) if is_generic => {}
                Err(mistake) => mistakes.push(mistake),
            }
        }
        mistakes.extend(unnamed_field(&parameters));

        let output = tokens.get(index + 3..).filter(|_| is_punct(&tokens[index + 1], '-'));
        let output = output.and_then(|rest| rest.split(|it| is_word(it, "where")).next());
        let output = output.unwrap_or_default();
        let is_awaited = handler.qualifiers().iter().any(|word| is_word(word, "async"))
            || output.iter().any(|word| is_word(word, "Future") || is_word(word, "BoxFuture"));
        let name = handler.name().map_or_else(Span::call_site, |name| name.span());
        let signature = Self { parameters, is_awaited, output: Extent::of(output, name) };
        if mistakes.is_empty() { Ok(signature) } else { Err(mistakes) }
    }
}

/// The first of `<…>` that is no lifetime.
fn type_parameter(generics: &[TokenTree]) -> Option<Mistake> {
    let inside = generics.get(1..generics.len().checked_sub(1)?)?;
    let parameter = split(inside).find(|parameter| !is_punct(&parameter[0], '\''))?;
    let help = "name concrete types; the handler can call a generic function";
    Some(mistake(parameter, "the server cannot choose a type for this parameter", help))
}

fn unnamed_field(parameters: &[Parameter]) -> Option<Mistake> {
    let inputs = parameters.iter().filter_map(|parameter| match parameter {
        Parameter::Input(input) if !input.is_named_call => Some(input),
        _ => None,
    });
    let inputs: Vec<_> = inputs.collect();
    let unnamed = inputs.iter().find(|input| input.name.is_none() && inputs.len() > 1)?;
    let message = "several parameters are the fields of an object, and this one has no name";
    let help = if unnamed.is_like_extractor {
        "a web framework's extractors cannot work here: take the `T` of `Json<T>` itself, keep \
         state in `&self`, and read the caller from `&Call`; give any other parameter a name"
    } else {
        "give it the field's name, and take it apart in the body"
    };
    Some(Mistake::new(unnamed.pattern, &HANDLER_SIGNATURE, message, help))
}

fn split(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    let commas = outermost(tokens).filter(|&index| is_punct(&tokens[index], ','));
    let mut start = 0;
    let parts = commas
        .chain([tokens.len()])
        .map(move |end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty())
}
