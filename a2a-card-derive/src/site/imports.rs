//! What a module's `use` items bring in.

use proc_macro2::TokenTree;

use crate::item::Item;
use crate::source::is_punct;

/// Crates that agents often use, and none of whose traits has a skill's const.
const UNAWARE_CRATES: &[&str] = &[
    "std",
    "core",
    "alloc",
    "a2a",
    "a2a_card",
    "a2a_server",
    "anyhow",
    "async_trait",
    "axum",
    "futures",
    "rmcp",
    "serde",
    "serde_json",
    "tokio",
    "tower",
    "tower_service",
    "tracing",
];

pub fn is_unaware(crate_name: &str) -> bool {
    UNAWARE_CRATES.contains(&crate_name)
}

pub struct Import {
    /// The first segment of its path.
    pub root: String,
    /// Each word of its tree, and `*` for a glob.
    pub names: Vec<String>,
}

impl Import {
    pub fn of(item: &Item) -> Option<Self> {
        let mut names = Vec::new();
        if item.has_keyword("use") {
            add_names(item.signature().iter().cloned(), &mut names);
        }
        Some(Self { root: names.first()?.clone(), names })
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

fn add_names(tokens: impl IntoIterator<Item = TokenTree>, names: &mut Vec<String>) {
    for token in tokens {
        match &token {
            TokenTree::Group(group) => add_names(group.stream(), names),
            TokenTree::Ident(name) => names.push(name.to_string()),
            _ if is_punct(&token, '*') => names.push("*".into()),
            _ => {}
        }
    }
}
