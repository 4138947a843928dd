//! What reading keeps beside the tree: each value's tokens, and the mistakes.

use a2a_card_core::json::{Node, Place, Value};
use a2a_card_core::rules::Verdict;
use a2a_card_core::rules::catalog::Rule;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

use super::expression::{Expression, Type};
use crate::errors::{check_at, compile_error, report};
use crate::self_type::SelfType;
use crate::source::Extent;

pub struct Reader<'a> {
    pub(super) self_type: SelfType<'a>,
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
