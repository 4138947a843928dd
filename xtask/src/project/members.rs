//! How a workspace's packages depend on each other, and on a2a-card.

use std::collections::{HashMap, HashSet};

use cargo_metadata::{Dependency, DependencyKind, Metadata, Package};

use super::settings::CRATE;

pub struct Members<'a> {
    by_name: HashMap<&'a str, &'a Package>,
    /// a2a-card, and each package that may re-export its macros.
    providers: HashSet<&'a str>,
}

impl<'a> Members<'a> {
    pub fn of(workspace: &'a Metadata) -> Self {
        let by_name = workspace.packages.iter().map(|package| (package.name.as_str(), package));
        let mut members = Self { by_name: by_name.collect(), providers: HashSet::from([CRATE]) };
        while let Some(package) = workspace.packages.iter().find(|package| {
            !members.providers.contains(package.name.as_str())
                && members.uses_macros(package, false)
        }) {
            members.providers.insert(&package.name);
        }
        members
    }

    pub fn can_hold_records(&self, package: &Package, with_examples: bool) -> bool {
        self.uses_macros(package, with_examples) || package.metadata.get(CRATE).is_some()
    }

    /// The other members that `package` links, however indirectly.
    pub fn libraries_of(&self, package: &'a Package, with_examples: bool) -> Vec<&'a Package> {
        let (mut found, mut seen) = (Vec::new(), HashSet::from([&package.id]));
        let mut pending: Vec<_> = linked(package, with_examples).collect();
        while let Some(used) = pending.pop() {
            // By name, so that a `[patch]` counts. Artifacts are then matched by package id.
            if let Some(&member) = self.by_name.get(used.name.as_str())
                && seen.insert(&member.id)
            {
                found.push(member);
                pending.extend(linked(member, false));
            }
        }
        found
    }

    fn uses_macros(&self, package: &Package, with_examples: bool) -> bool {
        linked(package, with_examples).any(|used| self.providers.contains(used.name.as_str()))
    }
}

fn linked(package: &Package, with_examples: bool) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(move |used| match used.kind {
        DependencyKind::Normal => true,
        DependencyKind::Development => with_examples,
        _ => false,
    })
}
