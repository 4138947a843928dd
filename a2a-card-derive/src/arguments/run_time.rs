//! Spots, by its tokens, a value that only a running program could compute.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::source::{as_group, is_punct, is_word, split_at_commas, stream, string_value, visible};

const MACROS: &[&str] = &["vec", "format"];
const FUNCTIONS: &[(&str, &str)] = &[
    ("env", "var"),
    ("env", "var_os"),
    ("env", "args"),
    ("fs", "read_to_string"),
    ("String", "from"),
    ("Vec", "from"),
    ("Box", "leak"),
    ("Default", "default"),
];
const CONVERSIONS: &[&str] = &["to_string", "to_owned", "into", "to_vec", "clone"];
const METHODS: &[&str] = &[
    "collect",
    "concat",
    "join",
    "leak",
    "map",
    "repeat",
    "replace",
    "to_lowercase",
    "to_uppercase",
    "trim",
    "trim_end",
    "trim_start",
    "unwrap_or",
    "unwrap_or_default",
    "unwrap_or_else",
];

const JOIN: &str = "join literals with `concat!(…)`, which also takes `env!(…)`";

/// The part of a value that cannot be const.
pub struct RunTime {
    /// The macro, function or method, without its path.
    pub name: String,
    /// The same for a message.
    pub shown: String,
    /// What to write instead, where the tokens tell.
    pub fix: Option<String>,
}

impl RunTime {
    pub fn within(tokens: &[TokenTree]) -> Option<Self> {
        (0..tokens.len()).find_map(|index| Self::at(&tokens[..index], &tokens[index..]))
    }

    pub fn call(function: &Ident) -> Self {
        let fix = format!(
            "make `{function}` a `const fn` that gives `'static` text, or write the value here"
        );
        Self { name: function.to_string(), shown: format!("{function}()"), fix: Some(fix) }
    }

    fn at(before: &[TokenTree], rest: &[TokenTree]) -> Option<Self> {
        let found = |name: &str, shown: String, fix| Some(Self { name: name.into(), shown, fix });
        let name = match &rest[0] {
            TokenTree::Ident(name) => name.to_string(),
            // A macro's arguments mean what it likes, and a block may hold items.
            TokenTree::Group(group)
                if group.delimiter() != Delimiter::Brace
                    && !before.last().is_some_and(|last| is_punct(last, '!')) =>
            {
                return Self::within(&visible(group.stream()));
            }
            TokenTree::Punct(plus)
                if plus.as_char() == '+'
                    && [before.last(), rest.get(1)].into_iter().flatten().any(is_string) =>
            {
                return found("+", "+".into(), Some(JOIN.into()));
            }
            _ => return None,
        };
        let qualifier = match before {
            [.., qualifier, colon, _] if is_punct(colon, ':') => Some(qualifier),
            _ => None,
        };
        let is_of = |wanted| qualifier.is_some_and(|qualifier| is_word(qualifier, wanted));
        match (before, &rest[1..]) {
            (_, [bang, TokenTree::Group(arguments), ..]) if is_punct(bang, '!') => {
                let is_standard = qualifier.is_none() || is_of("std") || is_of("alloc");
                let fix = match name.as_str() {
                    _ if !is_standard || !MACROS.contains(&&*name) => return None,
                    "vec" => {
                        format!("write `[{}]`, without `vec!`", plain_texts(arguments.stream()))
                    }
                    _ => JOIN.into(),
                };
                found(&name, format!("{name}!"), Some(fix))
            }
            ([.., dot], [next, ..])
                if is_punct(dot, '.')
                    && (as_group(next, Delimiter::Parenthesis).is_some()
                        || is_punct(next, ':')) =>
            {
                let fix = match name.as_str() {
                    name if CONVERSIONS.contains(&name) => Some(format!("remove `.{name}()`")),
                    "trim" | "trim_start" | "trim_end" => {
                        Some(format!("write `.{}()`", name.replace("trim", "trim_ascii")))
                    }
                    "unwrap_or" if is_word(&before[0], "option_env") => Some(
                        "write `match option_env!(…) { Some(value) => value, None => \"…\" }`"
                            .into(),
                    ),
                    name if METHODS.contains(&name) => None,
                    _ => return None,
                };
                found(&name, format!(".{name}()"), fix)
            }
            _ => {
                let (module, _) = FUNCTIONS
                    .iter()
                    .find(|(module, function)| *function == name && is_of(module))?;
                let fix = match *module {
                    "env" => Some("`env!(\"…\")` reads a variable at compile time".into()),
                    "fs" => Some("`include_str!(\"…\")` reads a file at compile time".into()),
                    "String" | "Vec" => Some(format!("remove `{module}::{name}`")),
                    _ => None,
                };
                found(&name, format!("{module}::{name}"), fix)
            }
        }
    }
}

/// The variable of an `env!`, alone or in `concat!`, that this build lacks.
pub fn unset_variable(tokens: &[TokenTree]) -> Option<String> {
    let [name, bang, TokenTree::Group(arguments)] = tokens else { return None };
    let arguments = split_at_commas(arguments.stream());
    match arguments.as_slice() {
        _ if !is_punct(bang, '!') => None,
        parts if is_word(name, "concat") => parts.iter().find_map(|part| unset_variable(part)),
        // With a second argument, the author has worded the error.
        [variable] if is_word(name, "env") => match variable.as_slice() {
            [TokenTree::Literal(literal)] => {
                string_value(literal).filter(|name| std::env::var_os(name).is_none())
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_string(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal) if string_value(literal).is_some())
}

/// The elements of a `vec!`, if each is a literal, perhaps converted.
fn plain_texts(elements: TokenStream) -> String {
    let literal = |element: &Vec<TokenTree>| {
        matches!(element[0], TokenTree::Literal(_)).then(|| stream(&element[..1]).to_string())
    };
    let literals: Option<Vec<_>> = split_at_commas(elements).iter().map(literal).collect();
    literals.map_or("…".into(), |literals| literals.join(", "))
}
