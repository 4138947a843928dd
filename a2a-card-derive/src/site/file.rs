//! The text of the file that the attribute is written in.

pub struct SourceFile {
    pub text: String,
    /// Of the attribute.
    pub offset: usize,
}

impl SourceFile {
    /// `None` unless the file on disk has the attribute where the compiler saw it.
    pub fn of_attribute() -> Option<Self> {
        let span = proc_macro::is_available().then(proc_macro::Span::call_site)?;
        // A doc test's file may be Markdown.
        let path =
            span.local_file().filter(|path| path.extension().is_some_and(|end| end == "rs"))?;
        let text = std::fs::read_to_string(path).ok()?;
        let text = text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text);
        let lines = text.split_inclusive('\n').take(span.line().checked_sub(1)?);
        let line: usize = lines.map(str::len).sum();
        let offset = line + text[line..].char_indices().nth(span.column().checked_sub(1)?)?.0;
        let written = span.source_text()?;
        text[offset..].starts_with(written.lines().next()?).then_some(Self { text, offset })
    }
}
