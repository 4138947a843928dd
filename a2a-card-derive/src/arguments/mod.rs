//! Reads an attribute's arguments into the JSON tree that the rules judge.
//!
//! Reading never stops at a mistake. A value that cannot be read becomes a
//! placeholder that no rule looks at, so each mistake is reported once.

mod entries;
pub mod grammar;
mod settings;
mod values;

use a2a_card_core::json::{Member, Node, Place, Value};
use a2a_card_core::rules::Verdict;
use a2a_card_core::rules::catalog::{MISSING_FIELD, Rule};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

pub use settings::Shared;

use crate::errors::{check_at, compile_error, report};
use crate::item::Summary;
use crate::source::Extent;

/// What `Self` means in a value.
#[derive(Clone, Copy)]
pub enum SelfType<'a> {
    /// The attribute cannot see its impl block, if there is one.
    Unknown,
    Known(&'a TokenStream),
    Generic,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Text,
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
    /// It names `Self`, which a nested item cannot.
    pub uses_self: bool,
}

impl Expression {
    pub fn unchecked(tokens: TokenStream, of_type: Type) -> Self {
        let extent = Span::call_site().into();
        Self { tokens, extent, of_type, optional: false, checked: false, uses_self: false }
    }
}

pub struct Reader<'a> {
    self_type: SelfType<'a>,
    /// Indexed by [`Place::start`].
    extents: Vec<Extent>,
    /// Indexed by [`Value::Deferred`].
    pub expressions: Vec<Expression>,
    /// Items that fail to compile.
    pub errors: Vec<TokenStream>,
}

impl<'a> Reader<'a> {
    pub fn new(self_type: SelfType<'a>) -> Self {
        Self { self_type, extents: Vec::new(), expressions: Vec::new(), errors: Vec::new() }
    }

    pub fn error(&mut self, extent: impl Into<Extent>, rule: &Rule, message: &str, help: &str) {
        self.errors.push(compile_error(extent, rule, message, help));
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
            Type::Text => quote!(""),
            Type::List => quote!(&[]),
            Type::Flag => quote!(false),
        };
        self.deferred(Span::call_site(), Expression::unchecked(tokens, of_type))
    }

    /// Fills in `description` from the doc comment, unless it was given.
    pub fn describe(&mut self, object: &mut Node, noun: &str, summary: impl FnOnce() -> Summary) {
        if object.has("description") {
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
        object.insert_after("name", Member::new("description", node));
    }

    /// Statements that report each error now, and check each deferred value in const evaluation.
    pub fn enforce(&mut self, verdict: &Verdict, root: &TokenStream) -> TokenStream {
        for finding in verdict.findings.iter().filter(|finding| finding.is_error()) {
            self.errors.push(report(self.extent(finding.place), finding));
        }
        let mut statements = TokenStream::new();
        for deferral in &verdict.deferrals {
            let Expression { tokens, extent, of_type, checked: true, uses_self, .. } =
                &self.expressions[deferral.expression]
            else {
                continue;
            };
            let function =
                if *of_type == Type::List { quote!(check_list) } else { quote!(check_text) };
            let (check, label) =
                (format_ident!("{}", format!("{:?}", deferral.check)), &deferral.label);
            let arguments = quote!(#root::__private::Check::#check, #label, #tokens);
            let call = check_at(*extent, &quote!(#root::__private::#function), &arguments);
            // A const of its own fails alone, and leaves the card and the other checks standing.
            statements.extend(if *uses_self {
                quote!(#call;)
            } else {
                quote!(const _: () = #call;)
            });
        }
        for error in &self.errors {
            statements.extend(quote!(const _: () = #error;));
        }
        statements
    }
}
