//! A JSON tree as literal text with gaps for const values.

use a2a_card_core::digest::checksum;
use a2a_card_core::json::{Member, Node, Value, write_text};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::arguments::{Expression, Type};

pub struct Template<'a> {
    root: &'a TokenStream,
    expressions: &'a [Expression],
    /// The text before the first gap, once there is one.
    lead: Option<String>,
    pieces: Vec<TokenStream>,
    /// The text since the last gap.
    text: String,
    sum: u64,
}

/// The arguments for a `Fragment`.
pub struct Rendered {
    pub lead: String,
    pub sum: Literal,
    pub pieces: Option<TokenStream>,
}

impl<'a> Template<'a> {
    pub fn new(root: &'a TokenStream, expressions: &'a [Expression]) -> Self {
        Self { root, expressions, lead: None, pieces: Vec::new(), text: String::new(), sum: 0 }
    }

    pub fn push(&mut self, json: &str) {
        self.text.push_str(json);
    }

    pub fn node(&mut self, node: &Node) {
        match &node.value {
            Value::Text(text) => write_text(&mut self.text, text),
            Value::Deferred(index) => {
                let piece = self.piece(&self.expressions[*index]);
                self.gap(piece);
            }
            Value::List(items) => {
                self.push("[");
                for (index, item) in items.iter().enumerate() {
                    self.push(if index == 0 { "" } else { "," });
                    self.node(item);
                }
                self.push("]");
            }
            Value::Object(members) => {
                self.push("{");
                for index in 0..members.len() {
                    self.member(members, index);
                }
                self.push("}");
            }
            _ => self.text.push_str(&node.to_compact()),
        }
    }

    /// Writes `members[index]`. One that may turn out empty owns the comma on the
    /// side where a member is sure to be, so that both can be left out together.
    pub fn member(&mut self, members: &[Member], index: usize) {
        let is_sure = |member: &Member| self.optional(member).is_none();
        let mut key = String::from(if members[..index].iter().any(is_sure) { "," } else { "" });
        let after = if key.is_empty() && index + 1 < members.len() { "," } else { "" };
        let member = &members[index];
        write_text(&mut key, &member.key);
        key.push(':');
        match self.optional(member) {
            Some(expression) => {
                let (root, value) = (self.root, self.piece(expression));
                let fields = quote!(before: #key, value: &#value, after: #after);
                self.gap(quote!(#root::__private::Piece::Optional { #fields }));
            }
            None => {
                self.push(&key);
                self.node(&member.node);
            }
        }
    }

    pub fn finish(mut self) -> Rendered {
        self.flush();
        let pieces = &self.pieces;
        // An inline const lets any expression be borrowed for `'static`.
        let pieces = (!pieces.is_empty()).then(|| quote!(const { &[#(#pieces),*] }));
        Rendered {
            lead: self.lead.unwrap_or_default(),
            sum: Literal::u64_unsuffixed(self.sum),
            pieces,
        }
    }

    fn optional(&self, member: &Member) -> Option<&'a Expression> {
        let Value::Deferred(index) = member.node.value else { return None };
        Some(&self.expressions[index]).filter(|expression| expression.optional)
    }

    fn piece(&self, expression: &Expression) -> TokenStream {
        let (root, tokens) = (self.root, &expression.tokens);
        match expression.of_type {
            Type::Text => quote!(#root::__private::Piece::Text(#tokens)),
            Type::Sentence => quote!(#root::__private::Piece::Sentence(#tokens)),
            Type::List => quote!(#root::__private::Piece::List(#tokens)),
            Type::Flag => quote!(#root::__private::Piece::Flag(#tokens)),
        }
    }

    fn gap(&mut self, piece: TokenStream) {
        self.flush();
        self.pieces.push(piece);
    }

    fn flush(&mut self) {
        let (root, text) = (self.root, std::mem::take(&mut self.text));
        self.sum += checksum(text.as_bytes());
        if self.lead.is_none() {
            self.lead = Some(text);
        } else if !text.is_empty() {
            self.pieces.push(quote!(#root::__private::Piece::Json(#text)));
        }
    }
}
