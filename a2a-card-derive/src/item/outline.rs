//! An item's attributes, visibility, kind, name and body.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};
use syn::ext::IdentExt;

use super::attribute::Attribute;
use crate::source::{as_group, depth_after, is_punct, is_word, visible};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    Impl,
    Module,
    /// A struct or an enum.
    Type,
    /// An item that only a `;` ends, such as a const.
    Statement,
    Other,
}

pub struct Item {
    pub attributes: Vec<Attribute>,
    pub visibility: TokenStream,
    pub kind: Kind,
    /// From the first qualifier up to the body.
    pub(super) head: Vec<TokenTree>,
    /// Where in `head` the keyword ends.
    pub(super) after_keyword: usize,
    pub body: Option<Group>,
}

/// The contents of a module or an impl block.
pub struct Block {
    pub inner_attributes: Vec<Attribute>,
    pub items: Vec<Item>,
}

/// The tokens still to read, last first.
struct Scanner(Vec<TokenTree>);

impl Block {
    pub fn inner_attributes(tokens: TokenStream) -> Vec<Attribute> {
        Scanner::new(tokens).attributes(true)
    }

    pub fn scan(tokens: TokenStream) -> Self {
        let mut scanner = Scanner::new(tokens);
        let inner_attributes = scanner.attributes(true);
        let mut items = Vec::new();
        while !scanner.0.is_empty() {
            items.push(scanner.item());
        }
        Self { inner_attributes, items }
    }
}

impl Item {
    pub fn scan(tokens: TokenStream) -> Self {
        let mut scanner = Scanner::new(tokens);
        let mut item = scanner.item();
        // All the tokens are one item, so earlier braces, as in `impl A for b! {} {…}`, are its head.
        while !scanner.0.is_empty() {
            item.head.extend(item.body.take().map(TokenTree::from));
            item.body = scanner.rest(item.kind, &mut item.head);
        }
        item
    }

    pub fn name(&self) -> Option<Ident> {
        match self.head.get(self.after_keyword)? {
            TokenTree::Ident(name) => Some(name.clone()),
            _ => None,
        }
    }

    /// Such as `async fn`.
    #[cfg(feature = "dispatch")]
    pub fn qualifiers(&self) -> &[TokenTree] {
        &self.head[..self.after_keyword]
    }

    /// From after the keyword up to the body.
    pub fn signature(&self) -> &[TokenTree] {
        &self.head[self.after_keyword..]
    }

    pub fn takes_self(&self) -> bool {
        let parameters = self.head.iter().find_map(|token| as_group(token, Delimiter::Parenthesis));
        let mut receiver = parameters
            .into_iter()
            .flat_map(Group::stream)
            .take_while(|token| !is_punct(token, ':'));
        receiver.any(|token| is_word(&token, "self"))
    }
}

impl ToTokens for Item {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append_all(&self.attributes);
        self.visibility.to_tokens(tokens);
        tokens.extend(self.head.iter().cloned());
        self.body.to_tokens(tokens);
    }
}

impl Scanner {
    fn new(tokens: TokenStream) -> Self {
        let mut tokens: Vec<_> = tokens.into_iter().collect();
        tokens.reverse();
        Self(tokens)
    }

    /// The next token, after opening any `macro_rules!` fragment that it starts.
    fn peek(&mut self) -> Option<&TokenTree> {
        while let Some(fragment) = self.0.pop_if(|token| as_group(token, Delimiter::None).is_some())
        {
            self.0.extend(visible(fragment.into()).into_iter().rev());
        }
        self.0.last()
    }

    fn attributes(&mut self, inner: bool) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        let marks = if inner { "#!" } else { "#" };
        while self.peek().is_some()
            && let Some(start) = self.0.len().checked_sub(marks.len() + 1)
            && marks.chars().zip(self.0.iter().rev()).all(|(mark, token)| is_punct(token, mark))
            && let Some(brackets) = as_group(&self.0[start], Delimiter::Bracket).cloned()
        {
            let marks = self.0.drain(start..).skip(1).rev().collect();
            attributes.push(Attribute::new(marks, brackets));
        }
        attributes
    }

    fn item(&mut self) -> Item {
        let attributes = self.attributes(false);
        let mut visibility = TokenStream::new();
        if self.peek().is_some_and(|token| is_word(token, "pub")) {
            visibility.extend(self.0.pop());
            visibility
                .extend(self.0.pop_if(|token| as_group(token, Delimiter::Parenthesis).is_some()));
        }
        let mut head = Vec::new();
        let kind = self.keyword(&mut head);
        let after_keyword = head.len();
        let body = self.rest(kind, &mut head);
        Item { attributes, visibility, kind, head, after_keyword, body }
    }

    fn keyword(&mut self, head: &mut Vec<TokenTree>) -> Kind {
        let mut kind = Kind::Other;
        loop {
            let word = match self.peek() {
                Some(TokenTree::Ident(word)) => word.to_string(),
                Some(TokenTree::Literal(_)) if !head.is_empty() => "abi".into(),
                _ => return kind,
            };
            head.extend(self.0.pop());
            match word.as_str() {
                "const" => kind = Kind::Statement,
                "async" | "unsafe" | "safe" | "default" | "extern" | "abi" => {}
                "fn" => return Kind::Function,
                "impl" => return Kind::Impl,
                "mod" => return Kind::Module,
                "struct" | "enum" => return Kind::Type,
                "static" | "use" | "type" => return Kind::Statement,
                _ => return kind,
            }
        }
    }

    /// Reads up to the item's end, and gives its body if it has one.
    fn rest(&mut self, kind: Kind, head: &mut Vec<TokenTree>) -> Option<Group> {
        let mut angles = 0;
        while let Some(token) = self.0.pop() {
            // Inside `<…>`, braces hold a const argument.
            if let TokenTree::Group(group) = &token
                && kind != Kind::Statement
                && angles == 0
                && let Some(body) = as_body(group)
            {
                return Some(body);
            }
            angles = depth_after(angles, head.last(), &token);
            let is_end = is_punct(&token, ';');
            head.push(token);
            if is_end {
                break;
            }
        }
        None
    }
}

/// Braces, bare or as a `$body:block` fragment.
fn as_body(group: &Group) -> Option<Group> {
    match group.delimiter() {
        Delimiter::Brace => Some(group.clone()),
        Delimiter::None => match visible(group.stream()).as_slice() {
            [only] => as_group(only, Delimiter::Brace).cloned(),
            _ => None,
        },
        _ => None,
    }
}

/// `check_window` gives `CHECK_WINDOW_SKILL`. With the handler's span, so that
/// rustc's errors and dead-code warning point at what the user wrote.
pub fn const_name(handler: &Ident) -> Ident {
    let name = handler.unraw().to_string().to_uppercase().replace('$', "");
    Ident::new(&format!("{name}_SKILL"), handler.span())
}
