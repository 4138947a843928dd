//! Replaces a paragraph's rustdoc links with their text, in one pass.

use std::collections::HashMap;

use super::definitions::Definitions;
use super::paths::{Look, is_internal, look, shown_path};

/// Bounds how often one byte is read, as CommonMark permits.
const DEEPEST_PARENTHESES: usize = 32;

/// Text in square brackets, which may start a link.
struct Brackets<'a> {
    before: &'a str,
    text: &'a str,
    after: &'a str,
    holds_brackets: bool,
}

struct Link<'a> {
    /// `None` to leave it as written.
    shown: Option<String>,
    after: &'a str,
}

pub fn unlink(paragraph: &str, definitions: &mut Definitions) -> String {
    let code_spans = CodeSpans::new(paragraph);
    let mut plain = String::new();
    let (mut copied, mut at) = (0, 0);
    let mut open = Vec::new();
    let mut last_opened = 0;
    while let Some(byte) = paragraph.as_bytes().get(at) {
        match byte {
            b'\\' => at += 1,
            b'`' => at = code_spans.end(at) - 1,
            b'[' => {
                open.push(at);
                last_opened = at;
            }
            b']' => {
                if let Some(start) = open.pop() {
                    let brackets = Brackets {
                        before: &paragraph[..start],
                        text: &paragraph[start + 1..at],
                        after: &paragraph[at + 1..],
                        holds_brackets: last_opened != start,
                    };
                    if let Some(Link { shown, after }) = brackets.link(definitions) {
                        at = paragraph.len() - after.len() - 1;
                        if let Some(shown) = shown {
                            plain.extend([&paragraph[copied..start], &shown]);
                            copied = at + 1;
                        }
                        // No link holds another.
                        open.clear();
                    }
                }
            }
            _ => {}
        }
        at += 1;
    }
    let plain = plain + &paragraph[copied..];
    if plain.trim().is_empty() { paragraph.to_owned() } else { plain }
}

impl<'a> Brackets<'a> {
    fn link(&self, definitions: &mut Definitions) -> Option<Link<'a>> {
        if let Some((destination, after)) = inline_destination(self.after) {
            let is_call = self.is_glued() && look(destination) < Look::Code;
            let shown = (is_internal(destination) && !is_call).then(|| self.plain_text());
            return Some(Link { shown, after });
        }
        // The label, whether the text is that label, and how much it must look like a path.
        let (label, is_own_label, after, needed) = match following_label(self.after) {
            None => (self.text, true, self.after, Look::Name),
            Some(("", after)) => (self.text, true, after, Look::Word),
            Some((label, after)) => (label, false, after, Look::Word),
        };
        if is_own_label && self.holds_brackets {
            return None;
        }
        let shown = if definitions.has(label) {
            match definitions.take_address(label) {
                Some(address) => format!("[{}]({address})", self.text),
                None => self.plain_text(),
            }
        } else if look(label) < if self.is_glued() { Look::Code } else { needed } {
            return None;
        } else if is_own_label && self.is_glued() {
            // `a[Self::LAST]` and `#[tokio::main]`
            return None;
        } else if is_own_label {
            shown_path(self.text)
        } else {
            self.plain_text()
        };
        Some(Link { shown: Some(shown), after })
    }

    /// It follows code without a space, as in `a[i]`, `&[u8]` and `vec![x]`.
    fn is_glued(&self) -> bool {
        let ends_code = |letter: char| letter.is_ascii_alphanumeric() || "])&#!".contains(letter);
        // One `_` before a bracket starts emphasis.
        self.before.trim_end_matches('_').ends_with(ends_code) && !self.text.starts_with('`')
    }

    fn plain_text(&self) -> String {
        self.text.replace('`', "")
    }
}

/// The `label` of `[label]…`, and what follows it.
fn following_label(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?;
    let (label, rest) = inside.split_at(inside.find(['[', ']'])?);
    Some((label, rest.strip_prefix(']')?))
}

/// The `destination` of `(destination "title")…`, and what follows it.
fn inline_destination(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('(')?.trim_start();
    let (destination, rest) = match inside.strip_prefix('<') {
        Some(enclosed) => {
            let (destination, rest) = enclosed.split_at(enclosed.find(['<', '>'])?);
            (destination, rest.strip_prefix('>')?)
        }
        None => inside.split_at(bare_destination_len(inside)?),
    };
    let mut rest = rest.trim_start();
    if let Some(quote @ ('"' | '\'')) = rest.chars().next() {
        rest = rest[1..].split_once(quote)?.1.trim_start();
    }
    Some((destination, rest.strip_prefix(')')?))
}

fn bare_destination_len(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match (byte, depth) {
            (b')' | b' ', 0) => return Some(at),
            (b' ', _) | (b'(', DEEPEST_PARENTHESES) => return None,
            (b'(', _) => depth += 1,
            (b')', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// A run of backticks opens a code span only if a later run has the same length.
struct CodeSpans<'a> {
    text: &'a [u8],
    /// By length, where the last such run starts. It saves searching for a run that never comes.
    last_runs: HashMap<usize, usize>,
}

impl<'a> CodeSpans<'a> {
    fn new(text: &'a str) -> Self {
        let mut spans = Self { text: text.as_bytes(), last_runs: HashMap::new() };
        let mut from = 0;
        while let Some((start, len)) = spans.next_run(from) {
            spans.last_runs.insert(len, start);
            from = start + len;
        }
        spans
    }

    /// The end of the span that the backticks at `start` open, or else of those backticks.
    fn end(&self, start: usize) -> usize {
        let opening = self.run_len(start);
        let mut end = start + opening;
        if self.last_runs.get(&opening).is_some_and(|&last| last > start) {
            while let Some((run, len)) = self.next_run(end) {
                end = run + len;
                if len == opening {
                    break;
                }
            }
        }
        end
    }

    fn next_run(&self, from: usize) -> Option<(usize, usize)> {
        let start = from + self.text[from..].iter().position(|&byte| byte == b'`')?;
        Some((start, self.run_len(start)))
    }

    fn run_len(&self, start: usize) -> usize {
        self.text[start..].iter().take_while(|&&byte| byte == b'`').count()
    }
}
