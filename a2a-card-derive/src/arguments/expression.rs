//! Values that are not literals.

use proc_macro2::{Span, TokenStream};

use crate::source::Extent;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
    /// A text that is an id, standing for the name that is made from it.
    Sentence,
    List,
    Flag,
}

/// A value that only const evaluation knows.
pub struct Expression {
    pub tokens: TokenStream,
    pub extent: Extent,
    pub of_type: Type,
    /// Left off the card when empty.
    pub optional: bool,
    /// False for placeholders and for values derived from another.
    pub checked: bool,
    /// Its check is no item of its own. A nested item cannot name `Self`, and rustc would repeat
    /// the error of a bare word for each.
    pub is_inline: bool,
}

impl Expression {
    pub fn unchecked(tokens: TokenStream, of_type: Type) -> Self {
        let extent = Span::call_site().into();
        Self { tokens, extent, of_type, optional: false, checked: false, is_inline: false }
    }
}
