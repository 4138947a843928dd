//! The rule engine. The macros, the run-time API and the tool all call it, and
//! differ only in how they show a [`Finding`].

pub mod catalog;
pub mod essential;
pub mod finding;
pub mod media_type;
pub mod schema;
pub mod v1_0;
pub mod values;

mod anywhere;
mod keys;
mod relations;
mod security;
mod shape;

#[cfg(feature = "runtime")]
mod document;
#[cfg(feature = "runtime")]
mod size;

#[cfg(feature = "review")]
mod google;
#[cfg(feature = "review")]
pub mod recognize;
#[cfg(feature = "review")]
mod toolspec;
#[cfg(feature = "v0-3")]
pub mod v0_3;

#[cfg(feature = "runtime")]
pub use document::{RuleSet, check, check_base_url};
pub use relations::DUPLICATE_ID_HELP;
pub use security::DECLARE_SCHEME_HELP;

use crate::json::{Node, Place, push_pointer};
use catalog::Rule;
use essential::Check;
use finding::Finding;
use schema::Field;

pub const DEFAULT_MAX_BYTES: usize = 10_000;

#[derive(Clone, Default)]
pub struct Options {
    /// Ids of the rules that are turned off.
    pub allow: Vec<String>,
    /// The limit on the compact document, if it has one.
    pub max_bytes: Option<usize>,
    /// The size of the file that the document is stored in.
    pub file_bytes: Option<usize>,
    /// The card is for this machine, so loopback URLs are as meant.
    pub local: bool,
    /// The card was written as attributes, so help shows that syntax.
    pub attributes: bool,
    pub google: bool,
}

/// A check that must wait for const evaluation.
pub struct Deferral {
    /// The index in [`Value::Deferred`](crate::json::Value::Deferred).
    pub expression: usize,
    pub check: Check,
    /// The key in backticks.
    pub label: String,
}

/// What the rules make of an attribute.
#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    pub deferrals: Vec<Deferral>,
}

/// Checks a `#[skill]`, against its manifest's `securitySchemes` if those are known.
pub fn check_skill(skill: &Node, schemes: Option<&Node>, options: &Options) -> Verdict {
    let mut checker = Checker::new(options);
    checker.anywhere(skill);
    checker.object(skill, &v1_0::SKILL);
    if let Some(schemes) = schemes
        && skill.has("securityRequirements")
    {
        checker.requirements(skill, &security::Declared::new(schemes.members()));
    }
    checker.verdict
}

/// Checks a `#[manifest]`, whose skills are still deferred.
pub fn check_manifest(card: &Node, options: &Options) -> Verdict {
    let mut checker = Checker::new(options);
    checker.anywhere(card);
    checker.object(card, &v1_0::CARD);
    checker.card_relations(card);
    checker.verdict
}

struct Checker<'a> {
    options: &'a Options,
    /// ProtoJSON reads `null` as absent; a JSON Schema does not.
    proto_json: bool,
    /// The JSON Pointer of the value in hand.
    pointer: String,
    verdict: Verdict,
}

impl<'a> Checker<'a> {
    fn new(options: &'a Options) -> Self {
        Self { options, proto_json: true, pointer: String::new(), verdict: Verdict::default() }
    }

    fn report(&mut self, rule: &Rule, place: Place, message: &str, help: &str) {
        if !rule.is_allowed_by(&self.options.allow) {
            self.verdict.findings.push(Finding::new(rule, message, help).at(&self.pointer, place));
        }
    }

    fn within(&mut self, key: &str, check: &mut dyn FnMut(&mut Self)) {
        let length = self.pointer.len();
        push_pointer(&mut self.pointer, key);
        check(self);
        self.pointer.truncate(length);
    }

    fn each(&mut self, items: &[Node], check: &mut dyn FnMut(&mut Self, &Node)) {
        for (index, item) in items.iter().enumerate() {
            self.within(&index.to_string(), &mut |checker| check(checker, item));
        }
    }

    /// The field's entry in the syntax that the user wrote.
    fn entry(&self, field: &Field) -> String {
        if self.options.attributes {
            field.attribute_entry()
        } else {
            format!("\"{}\": {}", field.key, field.example)
        }
    }

    /// The field's key in that syntax, in backticks.
    fn label(&self, field: &Field) -> String {
        if self.options.attributes {
            format!("`{}`", field.attribute_key())
        } else {
            format!("`{}`", field.key)
        }
    }
}
