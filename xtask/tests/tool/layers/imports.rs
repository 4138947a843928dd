//! Which files of a crate name each other, in a `use` or in any other path.
//!
//! It goes by tokens, as a syntax tree does not show the paths inside a macro call.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// From the crate's root.
pub type Module = Vec<String>;
pub type Graph = BTreeMap<Module, BTreeSet<Module>>;

#[derive(Default)]
struct File {
    /// Each starts with the file's module, unless it names `crate` or `super`.
    paths: Vec<Module>,
    /// What each name that a `use` brings stands for.
    imported: BTreeMap<String, Module>,
}

pub fn of(sources: &Path) -> Graph {
    let mut files = BTreeMap::new();
    read(sources, &Module::new(), &mut files);
    let imports = |(module, file): (&Module, &File)| {
        // Another crate's path seems to lead to the file itself, and its re-export to the root.
        let homes = file.paths.iter().map(|path| home(path, &files));
        (module.clone(), homes.filter(|home| home != module && !home.is_empty()).collect())
    };
    files.iter().map(imports).collect()
}

fn read(folder: &Path, parent: &Module, files: &mut BTreeMap<Module, File>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        module.extend((!["mod", "lib"].contains(&name)).then(|| name.to_owned()));
        if path.is_dir() {
            read(&path, &module, files);
        } else if path.extension().unwrap() == "rs" && !["tests", "main"].contains(&name) {
            let mut file = File::default();
            file.scan(fs::read_to_string(&path).unwrap().parse().unwrap(), &module);
            files.insert(module, file);
        }
    }
}

/// The file that defines what `path` names.
fn home(path: &[String], files: &BTreeMap<Module, File>) -> Module {
    let length = (0..=path.len()).rfind(|&length| files.contains_key(&path[..length])).unwrap();
    let (module, rest) = path.split_at(length);
    let file = &files[module];
    match rest.first().and_then(|name| file.imported.get(name)) {
        Some(source) if !source.starts_with(&path[..=length]) => {
            home(&[source, &rest[1..]].concat(), files)
        }
        _ => module.to_vec(),
    }
}

impl File {
    fn scan(&mut self, tokens: TokenStream, module: &Module) {
        let tokens = Vec::from_iter(tokens);
        let (mut rest, mut is_public) = (&tokens[..], false);
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                // A macro may supply the name, as `$name`.
                (
                    word,
                    [name, TokenTree::Group(body), after @ ..]
                    | [TokenTree::Punct(_), name, TokenTree::Group(body), after @ ..],
                ) if is(word, "mod") => {
                    if !is(name, "tests") {
                        self.scan(body.stream(), &[&module[..], &[name.to_string()]].concat());
                    }
                    after
                }
                (word, [TokenTree::Ident(_), ..]) if is(word, "use") => {
                    let end = after.iter().position(|token| is(token, ";")).unwrap();
                    self.tree(&after[..end], module.clone(), is_public);
                    &after[end..]
                }
                (TokenTree::Ident(_), [one, other, ..]) if is(one, ":") && is(other, ":") => {
                    let (path, after) = path(rest, module.clone());
                    self.paths.push(path);
                    after
                }
                (TokenTree::Group(group), _) => {
                    self.scan(group.stream(), module);
                    after
                }
                _ => after,
            };
            // As in `pub(crate)`.
            let is_scope =
                matches!(first, TokenTree::Group(it) if it.delimiter() == Delimiter::Parenthesis);
            is_public = is(first, "pub") || (is_public && is_scope);
        }
    }

    /// One branch of a `use`, which goes on from `start`.
    fn tree(&mut self, tokens: &[TokenTree], start: Module, is_public: bool) {
        let (path, rest) = path(tokens, start);
        if let [TokenTree::Group(branches)] = rest {
            let branches = Vec::from_iter(branches.stream());
            for branch in branches.split(|token| is(token, ",")).filter(|it| !it.is_empty()) {
                self.tree(branch, path.clone(), is_public);
            }
            return;
        }
        let name = rest.last().map(ToString::to_string).or(path.last().cloned());
        self.imported.extend(name.map(|name| (name, path.clone())));
        // A module that only passes a name on does not use it.
        self.paths.extend((!is_public).then_some(path));
    }
}

/// The path that `tokens` start with, after `start`, and what follows it.
fn path(mut tokens: &[TokenTree], mut start: Module) -> (Module, &[TokenTree]) {
    while let [TokenTree::Ident(word), rest @ ..] = tokens {
        match word.to_string().as_str() {
            "crate" => start.clear(),
            "super" => drop(start.pop()),
            "self" => {}
            name => start.push(name.to_owned()),
        }
        match rest {
            [one, other, rest @ ..] if is(one, ":") && is(other, ":") => tokens = rest,
            _ => return (start, rest),
        }
    }
    (start, tokens)
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
