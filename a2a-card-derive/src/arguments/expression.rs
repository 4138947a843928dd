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
    /// Its check is then no item of its own, as a nested item cannot name `Self`.
    pub uses_self: bool,
}

impl Expression {
    pub fn unchecked(tokens: TokenStream, of_type: Type) -> Self {
        let extent = Span::call_site().into();
        Self { tokens, extent, of_type, optional: false, checked: false, uses_self: false }
    }
}
