//! An extension's `params`: JSON in a string literal.

use a2a_card_core::Finding;
use a2a_card_core::json::{self, Node, Place, Value};
use a2a_card_core::rules::catalog::WRONG_TYPE;
use a2a_card_core::rules::v1_0::MAX_PARAMS_DEPTH;
use proc_macro2::TokenTree;

use super::reader::{Reader, Type};
use crate::errors::Mistake;

impl Reader<'_> {
    pub(super) fn params(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        let literal = self.literal(tokens)?;
        match json::parse(literal.text()?, MAX_PARAMS_DEPTH) {
            Ok(mut params) if params.is_object() => {
                move_to(&mut params, literal.place);
                return Some(params);
            }
            Ok(other) => {
                let message = format!("`params` must be a JSON object, not {}", other.type_name());
                self.error(
                    self.extent(literal.place),
                    &WRONG_TYPE,
                    &message,
                    "give each value a key",
                );
            }
            Err(error) => {
                let mut finding = Finding::from(error);
                finding.message =
                    format!("`params`, at byte {}: {}", finding.place.start, finding.message);
                self.mistakes.push(Mistake { extent: self.extent(literal.place), finding });
            }
        }
        Some(self.placeholder(Type::Text))
    }
}

/// Rust cannot underline part of a literal, so all of it stands for each value inside.
fn move_to(node: &mut Node, place: Place) {
    node.place = place;
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| move_to(item, place)),
        Value::Object(members) => {
            for member in members {
                member.place = place;
                move_to(&mut member.node, place);
            }
        }
        _ => {}
    }
}
