//! Tokens, and where the user wrote them.

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

/// The first and last token of something. Stable Rust cannot join them into one span.
#[derive(Clone, Copy)]
pub struct Extent(pub Span, pub Span);

impl From<Span> for Extent {
    fn from(span: Span) -> Self {
        Self(span, span)
    }
}

impl Extent {
    pub fn of(tokens: &[TokenTree], otherwise: Span) -> Self {
        match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => Self(first.span(), last.span()),
            _ => otherwise.into(),
        }
    }
}

/// The file and line of `span`. Unit tests run without a compiler to ask.
pub fn location(span: Span) -> (String, usize) {
    if !proc_macro::is_available() {
        return (String::new(), 0);
    }
    (span.unwrap().file(), span.unwrap().line())
}

/// The tokens of `stream`, out of the invisible groups that `macro_rules!` puts around fragments.
pub fn visible(stream: TokenStream) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    for token in stream {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                tokens.extend(visible(group.stream()));
            }
            token => tokens.push(token),
        }
    }
    tokens
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// `group` with other contents, at the same place.
pub fn refilled(group: &Group, contents: TokenStream) -> Group {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled
}

/// `tokens`, which errors show at `place`.
pub fn located(tokens: TokenStream, place: Span) -> TokenStream {
    let moved = tokens.into_iter().map(|mut token| {
        token.set_span(token.span().located_at(place));
        token
    });
    moved.collect()
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

pub fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub fn string_value(literal: &Literal) -> Option<String> {
    let written = literal.to_string();
    // Most strings have no escapes, and need no second scan by syn.
    if let Some(text) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
        && !text.contains('\\')
    {
        return Some(text.to_owned());
    }
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) if text.suffix().is_empty() => Some(text.value()),
        _ => None,
    }
}

/// Splits at the commas that are not inside a group or a path's `<…>`.
pub fn split_at_commas(stream: TokenStream) -> Vec<Vec<TokenTree>> {
    let mut parts = Vec::new();
    let mut part: Vec<TokenTree> = Vec::new();
    let mut angles = 0_usize;
    for token in stream {
        if let TokenTree::Punct(punct) = &token {
            let follows = |wanted| part.last().is_some_and(|last| is_punct(last, wanted));
            match punct.as_char() {
                ',' if angles == 0 => {
                    if !part.is_empty() {
                        parts.push(std::mem::take(&mut part));
                    }
                    continue;
                }
                // Elsewhere in an expression, `<` compares.
                '<' if angles > 0 || part.is_empty() || follows(':') || follows('=') => angles += 1,
                '>' if !follows('-') => angles = angles.saturating_sub(1),
                _ => {}
            }
        }
        part.push(token);
    }
    if !part.is_empty() {
        parts.push(part);
    }
    parts
}

/// How deep in `<…>` a signature is after `token`.
pub fn depth_after(depth: usize, previous: Option<&TokenTree>, token: &TokenTree) -> usize {
    match token {
        TokenTree::Punct(punct) if punct.as_char() == '<' => depth + 1,
        TokenTree::Punct(punct)
            if punct.as_char() == '>'
                && !previous.is_some_and(|previous| is_punct(previous, '-')) =>
        {
            depth.saturating_sub(1)
        }
        _ => depth,
    }
}

/// The positions of the tokens that leave a signature outside any `<…>`.
pub fn outermost(tokens: &[TokenTree]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&index| {
        depth = depth_after(depth, tokens[..index].last(), &tokens[index]);
        depth == 0
    })
}

/// Whether `word` is among `tokens`, at any depth.
pub fn mentions(tokens: &[TokenTree], word: &str) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) => mentions(&visible(group.stream()), word),
        _ => is_word(token, word),
    })
}

/// The attributes that `tokens` start with, two tokens each, and the rest.
pub fn split_attributes(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    let is_attribute = |pair: &&[TokenTree]| {
        is_punct(&pair[0], '#') && as_group(&pair[1], Delimiter::Bracket).is_some()
    };
    tokens.split_at(2 * tokens.chunks_exact(2).take_while(is_attribute).count())
}
