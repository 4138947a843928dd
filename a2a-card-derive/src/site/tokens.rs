//! A file's words, marks and groups, without its comments and literals.
//!
//! The compiler's lexer would read the file in this crate's edition, and fail the build on what
//! an older one allows.

use std::ops::Range;

pub struct Token<'a> {
    /// Of a group, its opening delimiter.
    pub text: &'a str,
    pub range: Range<usize>,
    pub inside: Vec<Token<'a>>,
}

/// A group, among the tokens of the group around it.
#[derive(Clone, Copy)]
pub struct Nest<'a> {
    pub siblings: &'a [Token<'a>],
    pub index: usize,
}

impl<'a> Nest<'a> {
    pub fn token(self) -> &'a Token<'a> {
        &self.siblings[self.index]
    }

    /// From the start of its item up to it, such as `impl Agent`.
    pub fn header(self) -> Vec<&'a str> {
        let tokens = &self.siblings[..=self.index];
        // Other braces hold a const argument or belong to a macro call.
        let is_end = |&index: &usize| match tokens[index].text {
            "{" => {
                !matches!(tokens[index + 1].text, ">" | ",")
                    && Nest { index, ..self }.called_macro().is_none()
            }
            text => text == ";",
        };
        let start = (0..self.index).rfind(is_end).map_or(0, |end| end + 1);
        tokens[start..self.index].iter().map(|token| token.text).collect()
    }

    /// The macro whose arguments it holds.
    pub fn called_macro(self) -> Option<&'a str> {
        let [.., name, bang] = &self.siblings[..self.index] else { return None };
        (bang.text == "!" && name.text.starts_with(is_in_word)).then_some(name.text)
    }
}

/// The groups around `offset`, outermost first, and then the token or the attribute that is there.
pub fn nests_at<'a>(mut siblings: &'a [Token<'a>], offset: usize) -> Option<Vec<Nest<'a>>> {
    let mut nests = Vec::new();
    loop {
        let index = siblings.iter().position(|token| token.range.contains(&offset))?;
        nests.push(Nest { siblings, index });
        let is_attribute = siblings[..index].last().is_some_and(|last| last.text == "#");
        if is_attribute || siblings[index].range.start == offset {
            return Some(nests);
        }
        siblings = &siblings[index].inside;
    }
}

pub fn lex(text: &str) -> Vec<Token<'_>> {
    group(text, &mut 0)
}

/// Reads up to the delimiter that closes the group, and past it.
fn group<'a>(text: &'a str, at: &mut usize) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while let Some(first) = text[*at..].chars().next() {
        let (start, rest) = (*at, &text[*at..]);
        if let Some(len) = skipped_len(rest, first) {
            *at += len;
            continue;
        }
        let len = if is_in_word(first) { word_len(rest) } else { first.len_utf8() };
        *at += len;
        let inside = match first {
            '(' | '[' | '{' => group(text, at),
            ')' | ']' | '}' => break,
            _ => Vec::new(),
        };
        tokens.push(Token { text: &rest[..len], range: start..*at, inside });
    }
    tokens
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || !(letter.is_ascii() || is_space(letter))
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}')
}

fn word_len(text: &str) -> usize {
    let start = if text.starts_with("r#") { 2 } else { 0 };
    text[start..].find(|letter| !is_in_word(letter)).map_or(text.len(), |len| start + len)
}

/// The length of the space, comment, string or character that `text` starts with.
fn skipped_len(text: &str, first: char) -> Option<usize> {
    let through = |end: &str, from: usize| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(through("\n", 2)),
        [b'/', b'*', ..] => Some(comment_len(text.as_bytes())),
        [b'"', ..] => {
            let mut is_escaped = true;
            let is_end = |letter| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && letter == '\\';
                !was_escaped && letter == '"'
            };
            text.find(is_end).map(|end| end + 1)
        }
        [b'\'', b'\\', letter, ..] if letter.is_ascii() => Some(through("'", 3)),
        // A lifetime has no second tick.
        [b'\'', ..] => text.char_indices().nth(2).filter(|it| it.1 == '\'').map(|it| it.0 + 1),
        [b'r', ..] | [b'b' | b'c', b'r', ..] => {
            let fenced = text.split_once('r')?.1;
            let quoted = fenced.trim_start_matches('#');
            let fence = &fenced[..fenced.len() - quoted.len()];
            let contents = quoted.strip_prefix('"')?;
            Some(through(&format!("\"{fence}"), text.len() - contents.len()))
        }
        _ => is_space(first).then(|| first.len_utf8()),
    }
}

fn comment_len(text: &[u8]) -> usize {
    let (mut depth, mut rest) = (1, &text[2..]);
    while depth > 0 {
        (depth, rest) = match rest {
            [b'/', b'*', rest @ ..] => (depth + 1, rest),
            [b'*', b'/', rest @ ..] => (depth - 1, rest),
            [_, rest @ ..] => (depth, rest),
            [] => break,
        };
    }
    text.len() - rest.len()
}
