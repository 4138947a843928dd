//! The first paragraph of a doc comment.

use proc_macro2::{Span, TokenTree};

use super::attribute::{Attribute, Meta};
use crate::source::{is_punct, string_value};

pub enum Summary {
    /// With its lines joined.
    Text(String, Span),
    /// Part of it is known only after this macro has run.
    Computed(Span),
    Absent,
}

pub fn summary<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Summary {
    let mut paragraph = String::new();
    let mut span = None;
    'paragraph: for attribute in attributes {
        if !is_doc_text(&attribute.meta) {
            continue;
        }
        let comment = match attribute.meta.rest() {
            [_, TokenTree::Literal(literal)] => string_value(literal),
            _ => None,
        };
        let Some(comment) = comment else { return Summary::Computed(attribute.span()) };
        let is_block = comment.contains('\n');
        for line in comment.split('\n') {
            let line = line.trim();
            let margin = line
                .strip_prefix('*')
                .filter(|rest| is_block && (rest.is_empty() || rest.starts_with(' ')));
            let line = margin.map_or(line, str::trim_start);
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

/// `doc = …`, even under a `cfg_attr`, but not `doc(hidden)`.
fn is_doc_text(meta: &Meta) -> bool {
    if meta.name == "doc" {
        return meta.rest().first().is_some_and(|token| is_punct(token, '='));
    }
    meta.conditional().is_some_and(|(_, metas)| metas.iter().any(is_doc_text))
}
