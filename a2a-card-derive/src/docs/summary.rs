//! The first paragraph of a doc comment.

use proc_macro2::{Span, TokenTree};

use super::definitions::Definitions;
use super::links::unlink;
use crate::item::{Attribute, Meta};
use crate::source::{is_punct, string_value};

pub enum Summary {
    /// With its lines joined, and its links to items as plain text.
    Text(String, Span),
    /// Part of it is known only after this macro has run.
    Computed(Span),
    Absent,
}

pub fn summary<'a>(
    attributes: impl IntoIterator<Item = &'a Attribute, IntoIter: Clone>,
) -> Summary {
    let attributes = attributes.into_iter();
    let written = paragraph(attributes.clone(), 0);
    // Most paragraphs have no link, and then the rest of the comment is never read.
    if !matches!(&written, Summary::Text(text, _) if text.contains('[')) {
        return written;
    }
    let mut definitions = Definitions::read(&lines(attributes.clone()));
    let prose = match paragraph(attributes, definitions.leading_lines) {
        text @ Summary::Text(..) => text,
        _ => written,
    };
    match prose {
        Summary::Text(text, span) => Summary::Text(unlink(&text, &mut definitions), span),
        other => other,
    }
}

/// The first paragraph after `skipped` lines.
fn paragraph<'a>(attributes: impl Iterator<Item = &'a Attribute>, mut skipped: usize) -> Summary {
    let mut paragraph = String::new();
    let mut span = None;
    'paragraph: for attribute in attributes {
        if !is_doc_text(&attribute.meta) {
            continue;
        }
        let Some(comment) = literal(attribute) else { return Summary::Computed(attribute.span()) };
        let is_block = comment.contains('\n');
        for line in comment.split('\n') {
            if skipped > 0 {
                skipped -= 1;
                continue;
            }
            let line = without_margin(line, is_block);
            match (line.is_empty(), paragraph.is_empty()) {
                (true, true) => continue,
                (true, false) => break 'paragraph,
                (false, true) => span = Some(attribute.span()),
                (false, false) => paragraph.push(' '),
            }
            paragraph.push_str(line);
        }
    }
    span.map_or(Summary::Absent, |span| Summary::Text(paragraph, span))
}

/// Every line that is not computed.
fn lines<'a>(attributes: impl Iterator<Item = &'a Attribute>) -> Vec<String> {
    let mut lines = Vec::new();
    for comment in attributes.filter(|attribute| is_doc_text(&attribute.meta)).filter_map(literal) {
        let is_block = comment.contains('\n');
        lines.extend(comment.split('\n').map(|line| without_margin(line, is_block).to_owned()));
    }
    lines
}

fn literal(attribute: &Attribute) -> Option<String> {
    match attribute.meta.rest() {
        [_, TokenTree::Literal(literal)] => string_value(literal),
        _ => None,
    }
}

fn without_margin(line: &str, is_block: bool) -> &str {
    let line = line.trim();
    match line.strip_prefix('*') {
        Some(rest) if is_block && (rest.is_empty() || rest.starts_with(' ')) => rest.trim_start(),
        _ => line,
    }
}

/// `doc = …`, even under a `cfg_attr`, but not `doc(hidden)`.
fn is_doc_text(meta: &Meta) -> bool {
    if meta.name == "doc" {
        return meta.rest().first().is_some_and(|token| is_punct(token, '='));
    }
    meta.conditional().is_some_and(|(_, metas)| metas.iter().any(is_doc_text))
}
