//! Expands the skills inside a `#[manifest]` impl block or module.

use std::collections::HashMap;

use a2a_card_core::json::Node;
use a2a_card_core::rules::DUPLICATE_ID_HELP;
use a2a_card_core::rules::catalog::DUPLICATE_SKILL_ID;
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::arguments::Shared;
use crate::errors::compile_error;
use crate::item::{Attribute, Block, Item, Kind, Owner, SkillUse};
use crate::names::const_name;
use crate::self_type::SelfType;
use crate::skill::{self, Setting, Skill};
use crate::source::{location, refilled};

/// A way to name a collected skill from the scope in hand.
pub struct Reference {
    /// The `cfg` predicates that it exists under.
    gates: Vec<TokenStream>,
    expression: TokenStream,
    /// The expression is the name of a `pub` const.
    is_public: bool,
}

impl ToTokens for Reference {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend([cfg(&self.gates), self.expression.clone()]);
    }
}

/// Where a skill's const goes, and how it is reached.
enum Home<'a> {
    Module,
    /// `consts` tells whether the type takes associated consts.
    Impl {
        owner: &'a Owner,
        consts: bool,
    },
}

pub struct Collector<'a> {
    shared: &'a Shared,
    schemes: Option<&'a Node>,
    /// The card's name, which keeps two manifests' hidden items apart.
    card: &'a Ident,
    relays: usize,
    /// Where each id that is under no `cfg` is declared.
    ids: HashMap<String, Span>,
    /// The checks of skills that have no const to hold them, to go beside their impl block.
    loose_checks: TokenStream,
}

impl<'a> Collector<'a> {
    pub fn new(shared: &'a Shared, schemes: Option<&'a Node>, card: &'a Ident) -> Self {
        Self {
            shared,
            schemes,
            card,
            relays: 0,
            ids: HashMap::new(),
            loose_checks: TokenStream::new(),
        }
    }

    /// Collects from `module`, adds `extra` to it, and refers to its skills from outside.
    pub fn module(
        &mut self,
        module: &mut Item,
        gates: &[TokenStream],
        extra: &TokenStream,
    ) -> Vec<Reference> {
        let (Some(name), Some(body)) = (module.name(), &module.body) else { return Vec::new() };
        let Block { inner_attributes, mut items } = Block::scan(body.stream());
        let gates = with_gates(gates, &inner_attributes);
        let mut additions = TokenStream::new();
        let mut references = Vec::new();
        for item in &mut items {
            // A nested manifest keeps its skills to itself.
            if item.attributes.iter().any(|attribute| attribute.meta.name == "manifest") {
                continue;
            }
            let gates = with_gates(&gates, &item.attributes);
            references.extend(self.handler(item, &gates, &Home::Module, &mut additions));
            if item.kind == Kind::Module {
                references.extend(self.module(item, &gates, &TokenStream::new()));
            } else if let Some(owner) = Owner::of(item).filter(|_| item.kind == Kind::Impl) {
                let takes_consts = !owner.is_trait_impl;
                references.extend(self.impl_block(
                    item,
                    &owner,
                    takes_consts,
                    &gates,
                    &mut additions,
                ));
            }
        }
        if references.is_empty() && additions.is_empty() && extra.is_empty() {
            return references;
        }
        for reference in &mut references {
            if !reference.is_public {
                additions.extend(self.relay(reference));
            }
            let inner = &reference.expression;
            (reference.expression, reference.is_public) = (quote!(#name::#inner), false);
        }
        module.body =
            Some(refilled(body, quote!(#(#inner_attributes)* #(#items)* #additions #extra)));
        references
    }

    /// A const that lets the parent module reach a skill that is private or has no name.
    fn relay(&mut self, reference: &mut Reference) -> TokenStream {
        self.relays += 1;
        let relay = format_ident!("__A2A_{}_{}", self.card, self.relays, span = Span::call_site());
        let value = std::mem::replace(&mut reference.expression, relay.to_token_stream());
        let (cfg, root) = (cfg(&reference.gates), &self.shared.root);
        quote!(#cfg #[doc(hidden)] pub(super) const #relay: #root::Skill = #value;)
    }

    /// Collects from `block`. Its skills' consts go to `additions`, in an impl block
    /// of their own: a trait impl cannot hold them, and other macros may not expect them.
    pub fn impl_block(
        &mut self,
        block: &mut Item,
        owner: &Owner,
        takes_consts: bool,
        gates: &[TokenStream],
        additions: &mut TokenStream,
    ) -> Vec<Reference> {
        let Some(body) = &block.body else { return Vec::new() };
        let Block { inner_attributes, mut items } = Block::scan(body.stream());
        let home = Home::Impl { owner, consts: takes_consts };
        let mut consts = TokenStream::new();
        let mut references = Vec::new();
        for item in &mut items {
            references.extend(self.handler(
                item,
                &with_gates(gates, &item.attributes),
                &home,
                &mut consts,
            ));
        }
        block.body = Some(refilled(body, quote!(#(#inner_attributes)* #(#items)*)));
        additions.extend(std::mem::take(&mut self.loose_checks));
        let (cfg, inherent_impl) = (cfg(gates), &owner.inherent_impl);
        additions.extend(if takes_consts && !consts.is_empty() {
            quote!(#cfg #inherent_impl { #consts })
        } else {
            consts
        });
        references
    }

    fn handler(
        &mut self,
        item: &mut Item,
        gates: &[TokenStream],
        home: &Home,
        additions: &mut TokenStream,
    ) -> Vec<Reference> {
        let mut uses = Vec::new();
        for attribute in &mut item.attributes {
            attribute.claim_skills(&mut uses);
        }
        let mut references = Vec::new();
        let mut has_unconditional = false;
        for skill_use in uses {
            let gates = [gates, &skill_use.conditions].concat();
            let is_repeat =
                skill_use.conditions.is_empty() && std::mem::replace(&mut has_unconditional, true);
            match item.name().filter(|_| item.kind == Kind::Function) {
                None => additions.extend([cfg(&gates), skill::misplaced(skill_use.span)]),
                Some(_) if is_repeat => {
                    additions.extend([cfg(&gates), skill::repeated(skill_use.span)])
                }
                Some(name) => {
                    references.extend(self.skill(skill_use, item, &name, gates, home, additions))
                }
            }
        }
        references
    }

    fn skill(
        &mut self,
        SkillUse { arguments, span, is_defined, .. }: SkillUse,
        handler: &Item,
        name: &Ident,
        gates: Vec<TokenStream>,
        home: &Home,
        additions: &mut TokenStream,
    ) -> Option<Reference> {
        let (owner, has_const) = match *home {
            Home::Module => (None, true),
            Home::Impl { owner, consts } => (Some(owner), consts),
        };
        let self_type = owner.map_or(SelfType::Unknown, Owner::as_self);
        let setting = Setting {
            self_type,
            shared: self.shared.clone(),
            schemes: self.schemes,
            is_collected: true,
        };
        let skill = Skill::read(arguments, span, handler, name, setting);

        // A generic type's const cannot be named without the type's arguments.
        let is_named = has_const && !owner.is_some_and(|owner| owner.is_generic);
        if has_const && !is_defined {
            let is_in_trait = owner.is_some_and(|owner| owner.is_trait_impl);
            let visibility = if is_in_trait { &quote!(pub) } else { &handler.visibility };
            let preamble = if is_named { &skill.preamble } else { &TokenStream::new() };
            let allow = (!is_named).then(|| quote!(#[allow(dead_code)]));
            additions.extend([
                cfg(&gates),
                quote!(#allow),
                skill.define(visibility, name, preamble),
            ]);
        }
        let is_duplicate = gates.is_empty() && self.is_duplicate(&skill, span, additions);
        let (name, Skill { preamble, value, .. }) = (const_name(name), &skill);
        let expression = match owner {
            None => name.into_token_stream(),
            Some(Owner { self_type, .. }) if is_named => quote!(<#self_type>::#name),
            Some(_) => {
                self.loose_checks.extend([cfg(&gates), quote!(const _: () = { #preamble };)]);
                value.clone()
            }
        };
        let is_public = owner.is_none() && handler.visibility.to_string() == "pub";
        (!is_duplicate).then_some(Reference { gates, expression, is_public })
    }

    /// Const evaluation would find it too, but could not underline the id.
    fn is_duplicate(&mut self, skill: &Skill, span: Span, errors: &mut TokenStream) -> bool {
        let Some((id, extent)) = &skill.id else { return false };
        let Some(&first) = self.ids.get(id) else {
            self.ids.insert(id.clone(), span);
            return false;
        };
        let [first, second] =
            [first, span].map(location).map(|(file, line)| format!("{file}:{line}"));
        let message =
            format!("duplicate skill id {}: declared at {first} and {second}", quoted(id));
        errors.extend(compile_error(*extent, &DUPLICATE_SKILL_ID, &message, DUPLICATE_ID_HELP));
        true
    }
}

fn with_gates(outer: &[TokenStream], attributes: &[Attribute]) -> Vec<TokenStream> {
    let own = attributes.iter().filter_map(|attribute| attribute.meta.gate());
    outer.iter().cloned().chain(own).collect()
}

fn cfg(gates: &[TokenStream]) -> TokenStream {
    if gates.is_empty() { TokenStream::new() } else { quote!(#(#[cfg(#gates)])*) }
}
