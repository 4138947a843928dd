//! The text of the file that the attribute is written in.

use proc_macro2::TokenStream;

/// Put before the attribute's path, to find it again among the file's tokens.
pub const MARK: &str = "__a2a_here";

pub struct SourceFile {
    text: String,
    /// Of the attribute's path.
    offset: usize,
}

impl SourceFile {
    /// `None` unless the file on disk has the attribute where the compiler saw it.
    pub fn of_attribute() -> Option<Self> {
        let span = proc_macro::is_available().then(proc_macro::Span::call_site)?;
        // A doc test's file may be Markdown, whose lexing would raise errors. So may a shebang.
        let path =
            span.local_file().filter(|path| path.extension().is_some_and(|end| end == "rs"))?;
        let text = std::fs::read_to_string(path).ok()?;
        let text = text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text);
        if text.starts_with("#!") && !text.starts_with("#![") {
            return None;
        }
        let lines = text.split_inclusive('\n').take(span.line().checked_sub(1)?);
        let line: usize = lines.map(str::len).sum();
        let start = line + text[line..].char_indices().nth(span.column().checked_sub(1)?)?.0;
        let written = span.source_text()?;
        let offset = start + if written.starts_with("#[") { 2 } else { 0 };
        text[start..].starts_with(written.lines().next()?).then_some(Self { text, offset })
    }

    /// The line that opens the block around the attribute, going by indentation.
    pub fn opening_line(&self) -> Option<&str> {
        let indent = |line: &str| line.len() - line.trim_ascii_start().len();
        let mut lines = self.text[..self.offset].rsplit('\n');
        let own = lines.next().unwrap_or_default();
        let is_opening = |line: &&str| indent(line) < indent(own) && line.contains('{');
        if own.contains('{') { Some(own) } else { lines.find(is_opening) }
    }

    /// A guess, which spares most skills the lexing of their whole file.
    pub fn may_be_in_trait_impl(&self) -> bool {
        self.opening_line().is_some_and(|line| {
            line.contains("for ") || !(line.contains("impl") || line.contains("mod "))
        })
    }

    pub fn marked_tokens(&self) -> Option<TokenStream> {
        let (before, after) = self.text.split_at(self.offset);
        // The compiler's own lexer, as that of `proc_macro2` would run first, unoptimised.
        let tokens: proc_macro::TokenStream = format!("{before}{MARK}::{after}").parse().ok()?;
        Some(tokens.into())
    }
}

/// Whether the attribute starts its line, as none in an impl block does once it is formatted.
pub fn is_unindented() -> bool {
    !proc_macro::is_available() || proc_macro::Span::call_site().column() <= 1
}
