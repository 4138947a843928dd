//! Attributes as a macro receives them: with any nested `cfg` and `cfg_attr` unevaluated.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};

use crate::source::{as_group, is_punct, refilled, split_at_commas, stream, visible};

pub struct Attribute {
    /// `#` or `#!`
    marks: Vec<TokenTree>,
    brackets: Group,
    pub meta: Meta,
}

/// What is inside an attribute's brackets, or one entry of a `cfg_attr`.
pub struct Meta {
    /// The last segment of its path.
    pub name: String,
    tokens: Vec<TokenTree>,
    after_path: usize,
}

/// A `#[skill]` inside a collecting block.
pub struct SkillUse {
    pub arguments: TokenStream,
    pub span: Span,
    /// The predicates of the `cfg_attr`s around it.
    pub conditions: Vec<TokenStream>,
    /// Another manifest on the same block has defined its const.
    pub is_defined: bool,
}

impl SkillUse {
    /// The arguments of a `#[skill]` that a manifest has expanded, without the mark that says so.
    pub fn strip_mark(arguments: &TokenStream) -> Option<TokenStream> {
        let mut tokens = arguments.clone().into_iter();
        let is_marked = is_punct(&tokens.next()?, '@') && tokens.next()?.to_string() == "collected";
        is_marked.then(|| tokens.collect())
    }
}

impl Attribute {
    pub(super) fn new(marks: Vec<TokenTree>, brackets: Group) -> Self {
        Self { meta: Meta::new(brackets.stream()), marks, brackets }
    }

    pub fn span(&self) -> Span {
        self.brackets.span()
    }

    /// Adds each `skill` here to `found`, and marks it so that it expands to nothing more.
    /// It stays, or the user's `use a2a_card::skill` would be an unused import.
    pub fn claim_skills(&mut self, found: &mut Vec<SkillUse>) {
        if let Some(marked) = self.meta.claim_skills(&[], found) {
            self.brackets = refilled(&self.brackets, marked);
        }
    }
}

impl ToTokens for Attribute {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.marks.iter().cloned());
        tokens.append(self.brackets.clone());
    }
}

impl Meta {
    fn new(contents: TokenStream) -> Self {
        let tokens = visible(contents);
        let is_path =
            |token: &&TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':');
        let after_path = tokens.iter().take_while(is_path).count();
        let name = tokens[..after_path].last().map(ToString::to_string).unwrap_or_default();
        Self { name, tokens, after_path }
    }

    /// What follows the path.
    pub fn rest(&self) -> &[TokenTree] {
        &self.tokens[self.after_path..]
    }

    fn parentheses(&self) -> Option<&Group> {
        as_group(self.rest().first()?, Delimiter::Parenthesis)
    }

    /// The predicate and the attributes of a `cfg_attr`.
    pub fn conditional(&self) -> Option<(TokenStream, Vec<Meta>)> {
        let arguments = self.parentheses().filter(|_| self.name == "cfg_attr")?;
        let mut parts = split_at_commas(arguments.stream()).into_iter().map(|part| stream(&part));
        Some((parts.next()?, parts.map(Meta::new).collect()))
    }

    /// The predicate under which this lets its item exist, if it sets one.
    pub fn gate(&self) -> Option<TokenStream> {
        if self.name == "cfg" {
            return Some(self.parentheses()?.stream());
        }
        let (condition, metas) = self.conditional()?;
        let gates: Vec<_> = metas.iter().filter_map(Meta::gate).collect();
        (!gates.is_empty()).then(|| quote!(any(not(#condition), all(#(#gates),*))))
    }

    /// Adds, for each use of the attribute `name` here, the `cfg_attr` predicates around it.
    pub fn find(&self, name: &str, around: &[TokenStream], uses: &mut Vec<Vec<TokenStream>>) {
        if self.name == name {
            uses.push(around.to_vec());
        } else if let Some((condition, metas)) = self.conditional() {
            let around = [around, &[condition]].concat();
            metas.iter().for_each(|meta| meta.find(name, &around, uses));
        }
    }

    /// The tokens with each `skill` marked, if there is one.
    fn claim_skills(
        &self,
        conditions: &[TokenStream],
        found: &mut Vec<SkillUse>,
    ) -> Option<TokenStream> {
        let path = &self.tokens[..self.after_path];
        if self.name == "skill" {
            let written = match self.rest() {
                [] => TokenStream::new(),
                [TokenTree::Group(arguments)] => arguments.stream(),
                // rustc refuses `#[skill = …]` itself.
                _ => return None,
            };
            let stripped = SkillUse::strip_mark(&written);
            let is_defined = stripped.is_some();
            let arguments = stripped.unwrap_or(written);
            let marked = quote!(#(#path)*(@collected #arguments));
            let span = path.last()?.span();
            found.push(SkillUse { arguments, span, conditions: conditions.to_vec(), is_defined });
            return Some(marked);
        }
        let (condition, metas) = self.conditional()?;
        let conditions = [conditions, std::slice::from_ref(&condition)].concat();
        let already_found = found.len();
        let claim = |meta: &Meta| {
            meta.claim_skills(&conditions, found).unwrap_or_else(|| stream(&meta.tokens))
        };
        let metas: Vec<_> = metas.iter().map(claim).collect();
        (found.len() > already_found).then(|| quote!(#(#path)*(#condition, #(#metas),*)))
    }
}
