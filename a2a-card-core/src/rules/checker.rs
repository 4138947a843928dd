//! The state of one walk over a document.

use super::catalog::{FILE_TOO_LARGE, LEGACY_FIELD, SHARED_URL, UNKNOWN_FIELD};
use super::essential::Check;
use super::finding::Finding;
use super::options::{Options, RuleSet};
use super::rule::{Level, Rule};
use super::schema::Field;
use crate::json::{Node, Place, push_pointer};

/// A check that must wait for const evaluation.
pub struct Deferral {
    /// The index in [`Value::Deferred`](crate::json::Value::Deferred).
    pub expression: usize,
    pub check: Check,
    /// The key in backticks.
    pub label: String,
}

/// What the rules make of a document or an attribute.
#[derive(Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// With those past [`Options::most_findings`].
    pub errors: usize,
    pub warnings: usize,
    pub deferrals: Vec<Deferral>,
}

impl Verdict {
    #[inline]
    pub fn add(&mut self, finding: Finding) {
        *(if finding.is_error() { &mut self.errors } else { &mut self.warnings }) += 1;
        self.findings.push(finding);
    }
}

impl From<Finding> for Verdict {
    #[inline]
    fn from(finding: Finding) -> Self {
        let mut verdict = Self::default();
        verdict.add(finding);
        verdict
    }
}

pub(super) struct Checker<'a> {
    pub(super) options: &'a Options,
    pub(super) rule_set: RuleSet,
    /// The JSON Pointer of the value in hand.
    pub(super) pointer: String,
    pub(super) verdict: Verdict,
}

impl<'a> Checker<'a> {
    #[inline]
    pub(super) fn new(options: &'a Options) -> Self {
        Self {
            options,
            rule_set: RuleSet::V1_0,
            pointer: String::new(),
            verdict: Verdict::default(),
        }
    }

    /// ProtoJSON reads `null` as absent; a JSON Schema does not.
    #[inline]
    pub(super) fn is_proto_json(&self) -> bool {
        self.rule_set == RuleSet::V1_0
    }

    /// A check that a finding would have made redundant must run when its rule is off.
    #[inline]
    pub(super) fn allows(&self, rule: &Rule) -> bool {
        rule.is_allowed_by(&self.options.allow)
    }

    #[inline]
    pub(super) fn report(&mut self, rule: &Rule, place: Place, message: &str, help: &str) {
        self.report_with(rule, place, &|_| (message.to_owned(), help.to_owned()));
    }

    /// `word` gives the message and the help, and is not called for a finding that is only counted.
    #[inline]
    pub(super) fn report_with(
        &mut self,
        rule: &Rule,
        place: Place,
        word: &dyn Fn(&Self) -> (String, String),
    ) {
        if self.allows(rule) {
            return;
        }
        let is_refused = self.options.google && self.google_refuses(rule);
        let level = match rule.level {
            _ if is_refused => Level::Error,
            _ if self.options.merged && rule.id == LEGACY_FIELD.id => Level::Warning,
            level => level,
        };
        let verdict = &mut self.verdict;
        let count = if level == Level::Error { &mut verdict.errors } else { &mut verdict.warnings };
        *count += 1;
        if *count <= self.options.most_findings.unwrap_or(usize::MAX) {
            let (mut message, help) = word(self);
            if is_refused {
                message.push_str("; Google's registry refuses that");
            }
            let finding = Finding::new(rule, &message, &help).at(&self.pointer, place);
            self.verdict.findings.push(Finding { level, ..finding });
        }
    }

    #[inline]
    fn google_refuses(&self, rule: &Rule) -> bool {
        // Google's own tool lists carry keys that MCP does not define.
        let on_cards = [UNKNOWN_FIELD.id, SHARED_URL.id];
        rule.id == FILE_TOO_LARGE.id
            || (self.rule_set != RuleSet::Toolspec && on_cards.contains(&rule.id))
    }

    /// Reports what the spec's schema lets pass, whatever the rule's own level.
    #[inline]
    pub(super) fn warn(&mut self, rule: &Rule, place: Place, message: &str, help: &str) {
        self.report(&Rule { level: Level::Warning, ..*rule }, place, message, help);
    }

    #[inline]
    pub(super) fn within(&mut self, key: &str, check: &mut dyn FnMut(&mut Self)) {
        let length = self.pointer.len();
        push_pointer(&mut self.pointer, key);
        check(self);
        self.pointer.truncate(length);
    }

    #[inline]
    pub(super) fn each(&mut self, items: &[Node], check: &mut dyn FnMut(&mut Self, &Node)) {
        for (index, item) in items.iter().enumerate() {
            self.within(&index.to_string(), &mut |checker| check(checker, item));
        }
    }

    /// The field's entry in the syntax that the user wrote.
    #[inline]
    pub(super) fn entry(&self, field: &Field) -> String {
        if self.options.attributes {
            field.attribute_entry()
        } else {
            format!("\"{}\": {}", field.key, field.example)
        }
    }

    /// The field's key in that syntax, in backticks.
    #[inline]
    pub(super) fn label(&self, field: &Field) -> String {
        if self.options.attributes {
            format!("`{}`", field.attribute_key())
        } else {
            format!("`{}`", field.key)
        }
    }
}
