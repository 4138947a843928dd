//! Imports run one way, as ARCHITECTURE.md says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::repository;

type Module = Vec<String>;
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The paths of a file's `use` items, from its crate's root, and whether each is a re-export.
type Uses = BTreeMap<Module, Vec<(Module, bool)>>;

fn read(folder: &Path, module: &Module, uses: &mut Uses) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let mut module = module.clone();
        let name = path.file_stem().unwrap().to_str().unwrap();
        module.extend((!["mod", "lib"].contains(&name)).then(|| name.to_owned()));
        if path.is_dir() {
            read(&path, &module, uses);
        } else if !["tests", "main"].contains(&name) {
            let text = fs::read_to_string(&path).unwrap();
            let found = paths(text.split("#[cfg(test)]\nmod tests {").next().unwrap(), &module);
            uses.insert(module, found);
        }
    }
}

fn paths(text: &str, module: &Module) -> Vec<(Module, bool)> {
    let mut found = Vec::new();
    for (start, is_export) in [("\nuse ", false), ("\npub use ", true)] {
        for item in text.split(start).skip(1) {
            let mut open = vec![module.clone()];
            let tree = item.split_inclusive(';').next().unwrap();
            for piece in tree.split_inclusive(['{', '}', ',', ';']) {
                let mut path = open.last().unwrap().clone();
                let words = piece[..piece.len() - 1].split(" as ").next().unwrap().trim();
                for word in words.split("::") {
                    match word {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        "self" | "" => {}
                        _ => path.push(word.to_owned()),
                    }
                }
                match piece.chars().last() {
                    Some('{') => open.push(path),
                    end => {
                        found.extend((!words.is_empty()).then_some((path, is_export)));
                        open.truncate(open.len() - usize::from(end == Some('}')));
                    }
                }
            }
        }
    }
    found
}

/// The file that defines what `path` names.
fn home(path: &[String], uses: &Uses) -> Module {
    let length = (0..=path.len()).rfind(|&length| uses.contains_key(&path[..length])).unwrap();
    let exported = uses[&path[..length]].iter().find(|(export, is_export)| {
        *is_export && export != path && export.last() == path.get(length)
    });
    exported.map_or_else(|| path[..length].to_vec(), |(export, _)| home(export, uses))
}

fn imports(sources: &str) -> Graph {
    let mut uses = Uses::new();
    read(&repository().join(sources), &Module::new(), &mut uses);
    let imported = |module: &Module| {
        let own = uses[module].iter().filter(|(_, is_export)| !is_export);
        // Another crate's path seems to lead to the file itself, and its re-export to the root.
        let homes = own.map(|(path, _)| home(path, &uses));
        homes.filter(|home| home != module && !home.is_empty()).collect()
    };
    uses.keys().map(|module| (module.clone(), imported(module))).collect()
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    for sources in [
        "a2a-card-client/src",
        "a2a-card-core/src",
        "a2a-card-derive/src",
        "a2a-card-server/src",
        "xtask/src",
    ] {
        let mut graph = imports(sources);
        assert!(graph.len() > 1, "{sources}");
        // What is left, once no file is a leaf or a root, is circles.
        while let Some(end) = graph.iter().find_map(|(module, imported)| {
            let is_used = graph.values().any(|others| others.contains(module));
            (!is_used || !imported.iter().any(|other| graph.contains_key(other)))
                .then(|| module.clone())
        }) {
            graph.remove(&end);
        }
        assert_eq!(
            Vec::from_iter(graph.keys().map(|module| module.join("/"))),
            [""; 0],
            "{sources}"
        );
    }
}

#[test]
fn each_layer_of_the_tool_uses_only_those_below() {
    for (module, imported) in imports("xtask/src") {
        for other in imported {
            let is_allowed = match (module[0].as_str(), other[0].as_str()) {
                ("commands", "commands") => {
                    module.get(1) == other.get(1) || ["flags", "keys"].contains(&other[1].as_str())
                }
                ("cli", _) => true,
                ("commands", below) => below != "cli",
                ("project", "io") | ("live", "cards" | "io") => true,
                (own, below) => own == below,
            };
            assert!(is_allowed, "{} uses {}", module.join("/"), other.join("/"));
        }
    }
}

#[test]
fn each_layer_of_the_server_uses_only_those_below() {
    for (module, imported) in imports("a2a-card-server/src") {
        // The files at the root, such as `refusal.rs`, serve every layer.
        let folders = ["build", "http", "wire", "tasks", "skills", "store", "record", "security"];
        for other in imported.iter().filter(|other| folders.contains(&other[0].as_str())) {
            let below: &[&str] = match module.first().map_or("build", String::as_str) {
                "build" => &folders,
                "http" => &["wire", "tasks", "security"],
                "wire" => &["tasks", "store", "record", "security"],
                "tasks" => &["store", "record", "skills", "security"],
                "store" => &["record", "security"],
                "skills" | "record" => &["security"],
                _ => &[],
            };
            let is_allowed = module.first() == other.first() || below.contains(&other[0].as_str());
            assert!(is_allowed, "{} uses {}", module.join("/"), other.join("/"));
        }
    }
}
