//! The `description` that a doc comment gives.

use a2a_card_core::json::{Member, Node, Value};
use a2a_card_core::rules::catalog::MISSING_FIELD;
use a2a_card_core::rules::v1_0::{DESCRIPTION, NAME};

use super::expression::Type;
use super::reader::Reader;
use crate::docs::Summary;

impl Reader<'_> {
    /// Fills in `description` from the doc comment, unless it was given.
    pub fn describe(&mut self, object: &mut Node, noun: &str, summary: impl FnOnce() -> Summary) {
        if object.has(DESCRIPTION.key) {
            return;
        }
        let node = match summary() {
            Summary::Text(text, span) => self.node(span, Value::Text(text)),
            Summary::Computed(span) => {
                let message = "a computed `#[doc]` cannot be the `description`";
                let help = "give it as `description = …`, which takes any const `&str`";
                self.error(span, &MISSING_FIELD, message, help);
                self.placeholder(Type::Text)
            }
            Summary::Absent => {
                let message = format!("this {noun} has no `description`");
                let help =
                    "write a doc comment that says what it does, or add `description = \"…\"`";
                self.error(self.extent(object.place), &MISSING_FIELD, &message, help);
                self.placeholder(Type::Text)
            }
        };
        object.insert_after(NAME.key, Member::new(DESCRIPTION.key, node));
    }
}
