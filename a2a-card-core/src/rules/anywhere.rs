//! Rules for every value, whether or not the spec knows its key.

use std::collections::HashSet;

use super::catalog::{DUPLICATE_KEY, SECRET_IN_CARD};
use super::checker::Checker;
use super::finding::quoted;
use crate::json::{Node, Value};
use crate::secret;

impl Checker<'_> {
    #[inline]
    pub(super) fn anywhere(&mut self, node: &Node) {
        match &node.value {
            Value::Text(text) => {
                if let Some(found) = secret::find(text).first() {
                    self.secret(node, found.what);
                }
            }
            Value::List(items) => self.each(items, &mut Self::anywhere),
            Value::Object(members) => {
                if secret::is_private_jwk(node) {
                    self.secret(node, "a private key");
                }
                let mut keys = HashSet::new();
                for member in members {
                    self.within(&member.key, &mut |checker| {
                        if !keys.insert(member.key.as_str()) {
                            let message = format!("{} is given twice", quoted(&member.key));
                            checker.report(
                                &DUPLICATE_KEY,
                                member.place,
                                &message,
                                "keep one of them",
                            );
                        }
                        checker.anywhere(&member.node);
                    });
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn secret(&mut self, node: &Node, what: &str) {
        let help = "remove it and revoke it, as a card is public; a security scheme tells callers \
                    how to send their own";
        self.report(&SECRET_IN_CARD, node.place, &format!("this value holds {what}"), help);
    }
}
