//! What reading keeps beside the tree: each value's tokens, and the mistakes.

use a2a_card_core::json::{Node, Place, Value};
use a2a_card_core::rules::catalog::Rule;
use proc_macro2::{Span, TokenStream};
use quote::quote;

use crate::errors::Mistake;
use crate::item::SelfType;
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

pub struct Reader<'a> {
    pub(super) self_type: SelfType<'a>,
    /// The path of the `a2a_card` crate.
    pub(super) root: TokenStream,
    /// Indexed by [`Place::start`].
    extents: Vec<Extent>,
    /// Indexed by [`Value::Deferred`].
    pub expressions: Vec<Expression>,
    pub mistakes: Vec<Mistake>,
}

impl<'a> Reader<'a> {
    pub fn new(self_type: SelfType<'a>) -> Self {
        Self {
            self_type,
            root: TokenStream::new(),
            extents: Vec::new(),
            expressions: Vec::new(),
            mistakes: Vec::new(),
        }
    }

    pub fn error(&mut self, extent: impl Into<Extent>, rule: &Rule, message: &str, help: &str) {
        self.mistakes.push(Mistake::new(extent, rule, message, help));
    }

    pub fn place(&mut self, extent: impl Into<Extent>) -> Place {
        self.extents.push(extent.into());
        Place { start: self.extents.len() as u32 - 1, end: 0 }
    }

    pub fn extent(&self, place: Place) -> Extent {
        self.extents[place.start as usize]
    }

    pub fn node(&mut self, extent: impl Into<Extent>, value: Value) -> Node {
        Node { place: self.place(extent), value }
    }

    pub fn deferred(&mut self, extent: impl Into<Extent>, expression: Expression) -> Node {
        self.expressions.push(expression);
        self.node(extent, Value::Deferred(self.expressions.len() - 1))
    }

    pub fn placeholder(&mut self, of_type: Type) -> Node {
        let tokens = match of_type {
            Type::Text | Type::Sentence => quote!(""),
            Type::List => quote!(&[]),
            Type::Flag => quote!(false),
        };
        self.deferred(Span::call_site(), Expression::unchecked(tokens, of_type))
    }
}
