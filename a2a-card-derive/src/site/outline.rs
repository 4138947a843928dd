//! The items of the attribute's file, and what they rule out.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream, TokenTree};

use super::file::{MARK, SourceFile, is_unindented};
use super::imports::{Import, is_unaware};
use crate::item::{Block, Item, Kind, Owner};
use crate::source::{is_punct, is_word};

/// The file of an attribute that is in no function's body and no macro's.
#[derive(Default)]
pub struct Site {
    /// Of all its inline modules.
    items: Vec<Item>,
    /// Of the attribute's own module.
    imports: Vec<Import>,
    /// The names of that module's own modules.
    modules: Vec<Ident>,
    /// Its functions. Of those that share a name under exclusive `cfg`s, the last.
    functions: BTreeMap<String, Item>,
    /// Among `items`, the impl block whose method has the attribute.
    block: Option<usize>,
}

/// The block around a `#[skill]`, whose trait cannot have that skill's const.
pub struct TraitImpl {
    /// Its type, if this file shows that it can be given associated consts.
    pub local_owner: Option<Owner>,
    /// An earlier skill of the block is sure to report the same.
    pub is_reported: bool,
}

impl Site {
    pub fn of_attribute() -> Option<Self> {
        Self::within(&SourceFile::of_attribute()?)
    }

    fn within(file: &SourceFile) -> Option<Self> {
        let tokens = file.marked_tokens()?;
        let mut site = Self::default();
        site.add_module(tokens.clone(), false).then_some(site).or_else(|| {
            let mut site = Self::default();
            site.add_module(tokens, true).then_some(site)
        })
    }

    /// Adds a module's items, and says whether the attribute is somewhere among them.
    fn add_module(&mut self, tokens: TokenStream, searches_methods: bool) -> bool {
        let (mut is_here, mut is_deeper) = (false, false);
        let (mut imports, mut modules, mut functions) = (Vec::new(), Vec::new(), BTreeMap::new());
        for item in Block::scan(tokens).items {
            is_here |= is_marked(&item);
            match (item.kind, &item.body) {
                (Kind::Module, body) => {
                    modules.extend(item.name());
                    is_deeper |= body
                        .as_ref()
                        .is_some_and(|body| self.add_module(body.stream(), searches_methods));
                }
                (Kind::Impl, _) if searches_methods && members(&item).iter().any(is_marked) => {
                    (is_here, self.block) = (true, Some(self.items.len()));
                }
                (Kind::Statement, _) => imports.extend(Import::of(&item)),
                _ => {}
            }
            if item.kind == Kind::Function {
                functions.extend(item.name().map(|name| (name.to_string(), item)));
            } else {
                self.items.push(item);
            }
        }
        if is_here {
            (self.imports, self.modules, self.functions) = (imports, modules, functions);
        }
        is_here || is_deeper
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.name().is_some_and(|own| own == name))
    }

    pub fn has_module(&self, name: &Ident) -> bool {
        self.modules.contains(name)
    }

    pub fn has_run_time_function(&self, name: &Ident) -> bool {
        let function = self.functions.get(&name.to_string());
        function.is_some_and(|function| !function.is_const() && !is_conditional(function))
    }

    pub fn has_skill(&self, handler: &Ident) -> bool {
        self.functions.get(&handler.to_string()).is_some_and(is_skill)
    }

    pub fn declares_type(&self, name: &str) -> bool {
        let is_type = |item: &Item| {
            item.kind == Kind::Type || ["type", "union"].iter().any(|word| item.has_keyword(word))
        };
        self.named(name).any(is_type)
    }

    pub fn may_be_const(&self, word: &Ident) -> bool {
        let name = word.to_string();
        let defines = |item: &Item| {
            is_macro_call(item)
                || item.const_name().is_some_and(|own| is_word(own, &name))
                || (item.has_keyword("static") && mentions(item.signature(), &name))
        };
        let imports =
            |import: &Import| import.has(&name) || (import.has("*") && !is_unaware(&import.root));
        self.items.iter().any(defines) || self.imports.iter().any(imports)
    }

    /// Whether the macro or method `name` may be the author's own, and const.
    pub fn may_redefine(&self, name: &str) -> bool {
        let defines = |item: &Item| match item.kind {
            Kind::Impl => is_inherent(item) && has_member(item, name),
            _ => item.has_keyword("macro_rules") && mentions(item.signature(), name),
        };
        let imports = |import: &Import| import.has(name) && !is_unaware(&import.root);
        self.items.iter().any(defines) || self.imports.iter().any(imports)
    }

    /// Whether the const of `owner::handler` may be that of a trait in scope.
    pub fn may_come_from_trait(&self, owner: &str, handler: &Ident) -> bool {
        let defines = |item: &Item| {
            item.kind == Kind::Impl
                && is_inherent(item)
                && mentions(item.signature(), owner)
                && has_member(item, &handler.to_string())
        };
        let may_be_trait = |name: &String| {
            let is_unseen = || name != owner && self.named(name).next().is_none();
            name == "*" || (name.starts_with(char::is_uppercase) && is_unseen())
        };
        let imports =
            |import: &Import| !is_unaware(&import.root) && import.names.iter().any(may_be_trait);
        (self.items.iter().any(may_give_skills) || self.imports.iter().any(imports))
            && !self.items.iter().any(defines)
    }

    fn is_without_skills(&self, trait_path: &[Ident]) -> bool {
        let ([first, ..], [.., name]) = (trait_path, trait_path) else { return false };
        let (first, name) = (first.to_string(), name.to_string());
        let import = self.imports.iter().find(|import| import.has(&first));
        let root = import.map_or(&first, |import| &import.root);
        if is_unaware(root) {
            return true;
        }
        let is_declared = |name: &str| self.named(name).next().is_some();
        if is_declared(&name) {
            let is_in_file = is_declared(root) || ["crate", "self", "super"].contains(&&**root);
            return is_in_file && !self.named(&name).any(may_give_skills);
        }
        // A lone name that nothing else can have brought in is from a crate of the list.
        let may_import = |import: &Import| import.has("*") && !is_unaware(&import.root);
        trait_path.len() == 1 && import.is_none() && !self.imports.iter().any(may_import)
    }
}

impl TraitImpl {
    pub fn around(handler: &Item) -> Option<Self> {
        if !handler.visibility.is_empty() || is_unindented() {
            return None;
        }
        let site =
            Site::within(&SourceFile::of_attribute().filter(SourceFile::may_be_in_trait_impl)?)?;
        let block = &site.items[site.block?];
        let owner = Owner::of(block)?;
        // Any other attribute may turn the block into something else.
        let is_as_written = block.attributes.iter().all(|attribute| {
            ["doc", "cfg", "allow", "expect", "async_trait"].contains(&&*attribute.meta.name)
        });
        if !is_as_written || !site.is_without_skills(&owner.trait_path) {
            return None;
        }
        let reports = |item: &Item| is_skill(item) && item.visibility.is_empty();
        let is_reported = members(block).iter().take_while(|item| !is_marked(item)).any(reports);
        let is_local = !owner.is_generic && site.declares_type(&owner.self_type.to_string());
        Some(Self { local_owner: is_local.then_some(owner), is_reported })
    }
}

fn members(block: &Item) -> Vec<Item> {
    block.body.as_ref().map(|body| Block::scan(body.stream()).items).unwrap_or_default()
}

fn has_member(block: &Item, name: &str) -> bool {
    let tokens: Vec<_> = block.body.iter().flat_map(|body| body.stream()).collect();
    tokens.windows(2).any(|pair| is_word(&pair[0], "fn") && is_word(&pair[1], name))
}

fn is_inherent(block: &Item) -> bool {
    !mentions(block.signature(), "for")
}

fn mentions(tokens: &[TokenTree], word: &str) -> bool {
    tokens.iter().any(|token| is_word(token, word))
}

fn has_attribute(item: &Item, name: &str) -> bool {
    item.attributes.iter().any(|attribute| attribute.meta.name == name)
}

fn is_conditional(item: &Item) -> bool {
    has_attribute(item, "cfg") || has_attribute(item, "cfg_attr")
}

/// In every build.
fn is_skill(item: &Item) -> bool {
    has_attribute(item, "skill") && !is_conditional(item)
}

fn is_marked(item: &Item) -> bool {
    item.attributes.iter().any(|attribute| attribute.meta.has_segment(MARK))
}

fn is_macro_call(item: &Item) -> bool {
    item.kind == Kind::Other
        && !item.has_keyword("macro_rules")
        && item.signature().iter().any(|token| is_punct(token, '!'))
}

/// Whether `item` is a trait with a skill, a skill's const, or a macro call that may give one.
fn may_give_skills(item: &Item) -> bool {
    let may_give = |member: &Item| {
        let mut uses = Vec::new();
        for attribute in &member.attributes {
            attribute.meta.find("skill", &[], &mut uses);
        }
        !uses.is_empty()
            || member.const_name().is_some_and(|name| name.to_string().ends_with("_SKILL"))
            || is_macro_call(member)
    };
    item.has_keyword("trait") && members(item).iter().any(may_give)
}
