//! Expands the skills inside a `#[manifest]` impl block or module.

use std::collections::HashMap;

use a2a_card_core::rules::DUPLICATE_ID_HELP;
use a2a_card_core::rules::catalog::DUPLICATE_SKILL_ID;
use a2a_card_core::rules::finding::quoted;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::gates::{OwnManifest, Reference, cfg, with_gates};
use super::read::Manifest;
use crate::errors::Mistake;
use crate::item::{Block, Item, Kind, Owner, SkillUse};
use crate::skill::{self, Emitted, Setting, Skill};
use crate::source::{location, refilled};

pub struct Collector<'a> {
    manifest: &'a Manifest<'a>,
    relays: usize,
    /// Where each id that is under no `cfg` is declared.
    ids: HashMap<String, Span>,
    /// The checks of the skills of an impl block, to go beside it.
    loose_checks: TokenStream,
}

impl<'a> Collector<'a> {
    pub fn new(manifest: &'a Manifest) -> Self {
        Self { manifest, relays: 0, ids: HashMap::new(), loose_checks: TokenStream::new() }
    }

    /// Collects from `module`, adds `extra` to it, and refers to its skills from outside.
    pub fn module(
        &mut self,
        module: &mut Item,
        gates: &[TokenStream],
        extra: &TokenStream,
    ) -> Vec<Reference> {
        let (Some(name), Some(body)) = (module.name(), &module.body) else { return Vec::new() };
        let Block { inner_attributes, items } = Block::scan(body.stream());
        let gates = with_gates(gates, &inner_attributes);
        let mut additions = TokenStream::new();
        let mut references = Vec::new();
        let mut contents = TokenStream::new();
        for mut item in items {
            let mut gates = with_gates(&gates, &item.attributes);
            // A nested manifest keeps its skills to itself.
            match OwnManifest::of(&item) {
                OwnManifest::Never => {
                    references.extend(self.item(&mut item, &gates, &mut additions))
                }
                OwnManifest::Always => {}
                // Only rustc knows whether that manifest is there, so it picks one of two copies.
                OwnManifest::When(predicate) => {
                    contents.extend(quote!(#[cfg(#predicate)] #item #[cfg(not(#predicate))]));
                    gates.push(quote!(not(#predicate)));
                    references.extend(self.item(&mut item, &gates, &mut additions));
                }
            }
            item.to_tokens(&mut contents);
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
            Some(refilled(body, quote!(#(#inner_attributes)* #contents #additions #extra)));
        references
    }

    /// Collects from one item of a module.
    fn item(
        &mut self,
        item: &mut Item,
        gates: &[TokenStream],
        additions: &mut TokenStream,
    ) -> Vec<Reference> {
        let mut references = self.handler(item, gates, Home::Module, additions);
        if item.kind == Kind::Module {
            references.extend(self.module(item, gates, &TokenStream::new()));
        } else if item.kind == Kind::Impl
            && let Some(owner) = Owner::of(item)
        {
            references.extend(self.impl_block(item, Home::of_impl(&owner), gates, additions));
        }
        references
    }

    /// A const that lets the parent module reach a skill that is private or has no name.
    fn relay(&mut self, reference: &mut Reference) -> TokenStream {
        self.relays += 1;
        // The card's name keeps two manifests' relays apart.
        let card = self.manifest.const_name();
        let relay = format_ident!("__A2A_{}_{}", card, self.relays, span = Span::call_site());
        let value = std::mem::replace(&mut reference.expression, relay.to_token_stream());
        let (cfg, root) = (cfg(&reference.gates), &self.manifest.shared.root);
        quote!(#cfg #[doc(hidden)] pub(super) const #relay: #root::Skill = #value;)
    }

    /// Collects from `block`. Its skills' consts go to `additions`, in an impl block
    /// of their own: a trait impl cannot hold them, and other macros may not expect them.
    pub fn impl_block(
        &mut self,
        block: &mut Item,
        home: Home,
        gates: &[TokenStream],
        additions: &mut TokenStream,
    ) -> Vec<Reference> {
        let Some(body) = &block.body else { return Vec::new() };
        let Block { inner_attributes, mut items } = Block::scan(body.stream());
        let mut consts = TokenStream::new();
        let mut references = Vec::new();
        for item in &mut items {
            references.extend(self.handler(
                item,
                &with_gates(gates, &item.attributes),
                home,
                &mut consts,
            ));
        }
        block.body = Some(refilled(body, quote!(#(#inner_attributes)* #(#items)*)));
        additions.extend(std::mem::take(&mut self.loose_checks));
        additions.extend(match home {
            Home::Type(owner) | Home::GenericType(owner) if !consts.is_empty() => {
                let (cfg, inherent_impl) = (cfg(gates), &owner.inherent_impl);
                quote!(#cfg #inherent_impl { #consts })
            }
            _ => consts,
        });
        references
    }

    fn handler(
        &mut self,
        item: &mut Item,
        gates: &[TokenStream],
        home: Home,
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
            let mistake = match item.name().filter(|_| item.kind == Kind::Function) {
                None => skill::misplaced(skill_use.span),
                Some(_) if is_repeat => skill::repeated(skill_use.span),
                Some(name) => {
                    references.extend(self.skill(skill_use, item, &name, gates, home, additions));
                    continue;
                }
            };
            additions.extend([cfg(&gates), mistake.into_token_stream()]);
        }
        references
    }

    fn skill(
        &mut self,
        SkillUse { arguments, span, is_defined, .. }: SkillUse,
        handler: &Item,
        name: &Ident,
        gates: Vec<TokenStream>,
        home: Home,
        additions: &mut TokenStream,
    ) -> Option<Reference> {
        let setting = Setting::Collected { owner: home.owner(), inherited: &self.manifest.shared };
        let skill = Skill::read(arguments, span, handler, name, setting);
        let checked = skill::check(&skill, self.manifest.schemes.as_ref());
        let duplicate = if gates.is_empty() { self.duplicate(&skill) } else { None };
        let emitted = skill::emit(&skill, checked);

        if !is_defined && let Some(definition) = definition(&emitted, handler, home) {
            additions.extend([cfg(&gates), definition]);
        }
        let Emitted { const_name, checks, value, .. } = emitted;
        // Outside the skill's const, as rustc's error names the const that it is in.
        if !checks.is_empty() && !is_defined {
            let checks = [cfg(&gates), quote!(const _: () = { #checks };)];
            match home {
                Home::Module => additions.extend(checks),
                _ => self.loose_checks.extend(checks),
            }
        }
        let expression = match home {
            Home::Module => const_name.into_token_stream(),
            Home::Type(Owner { self_type, .. }) => quote!(<#self_type>::#const_name),
            Home::GenericType(_) | Home::CardOnly(_) => value,
        };
        if let Some(duplicate) = duplicate {
            duplicate.to_tokens(additions);
            return None;
        }
        let is_public = matches!(home, Home::Module) && handler.visibility.to_string() == "pub";
        Some(Reference { gates, expression, is_public })
    }

    /// Const evaluation would find it too, but could not underline the id.
    fn duplicate(&mut self, skill: &Skill) -> Option<Mistake> {
        let (id, extent) = skill.literal_id()?;
        let Some(&first) = self.ids.get(id) else {
            self.ids.insert(id.to_owned(), skill.span);
            return None;
        };
        let [first, second] =
            [first, skill.span].map(location).map(|(file, line)| format!("{file}:{line}"));
        let message =
            format!("duplicate skill id {}: declared at {first} and {second}", quoted(id));
        Some(Mistake::new(extent, &DUPLICATE_SKILL_ID, &message, DUPLICATE_ID_HELP))
    }
}

/// The skill's `_SKILL` const, if its home has one.
fn definition(skill: &Emitted, handler: &Item, home: Home) -> Option<TokenStream> {
    // A trait's methods are as visible as the trait.
    let is_of_trait = home.owner().is_some_and(|owner| owner.is_trait_impl);
    let visibility = if is_of_trait { &quote!(pub) } else { &handler.visibility };
    let definition = skill.define(visibility, &TokenStream::new());
    match home {
        Home::Module | Home::Type(_) => Some(definition),
        Home::GenericType(_) => Some(quote!(#[allow(dead_code)] #definition)),
        Home::CardOnly(_) => None,
    }
}

/// Where a collected skill's const goes.
#[derive(Clone, Copy)]
pub enum Home<'a> {
    /// Beside its function.
    Module,
    /// On the type, by which the card names it.
    Type(&'a Owner),
    /// On the type. The card cannot name it without the type's arguments, so it holds a copy.
    GenericType(&'a Owner),
    /// The type may be another crate's, so only the card holds the skill.
    CardOnly(&'a Owner),
}

impl<'a> Home<'a> {
    /// For a type that is known to take associated consts.
    pub fn on(owner: &'a Owner) -> Self {
        if owner.is_generic { Self::GenericType(owner) } else { Self::Type(owner) }
    }

    /// For an impl block. Only an inherent one proves that its type is this crate's.
    pub fn of_impl(owner: &'a Owner) -> Self {
        if owner.is_trait_impl { Self::CardOnly(owner) } else { Self::on(owner) }
    }

    pub fn owner(self) -> Option<&'a Owner> {
        match self {
            Self::Module => None,
            Self::Type(owner) | Self::GenericType(owner) | Self::CardOnly(owner) => Some(owner),
        }
    }
}
