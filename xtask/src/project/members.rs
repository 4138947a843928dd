//! How a workspace's packages depend on each other, and on a2a-card.

use std::collections::HashSet;

use cargo_metadata::{Dependency, DependencyKind, Metadata, Package};

use super::settings::CRATE;

pub struct Members<'a> {
    packages: &'a [Package],
    /// a2a-card, and each package that may re-export its macros.
    providers: HashSet<&'a str>,
}

impl<'a> Members<'a> {
    pub fn of(workspace: &'a Metadata) -> Self {
        let mut members = Self { packages: &workspace.packages, providers: HashSet::from([CRATE]) };
        while let Some(package) = members.packages.iter().find(|package| {
            !members.providers.contains(package.name.as_str()) && members.uses_macros(package)
        }) {
            members.providers.insert(&package.name);
        }
        members
    }

    pub fn can_hold_records(&self, package: &Package) -> bool {
        self.uses_macros(package) || package.metadata.get(CRATE).is_some()
    }

    pub fn with_libraries(&self, packages: &[&'a Package]) -> Vec<&'a Package> {
        let libraries = packages.iter().flat_map(|package| self.libraries_of(package));
        libraries.chain(packages.iter().copied()).collect()
    }

    /// The other members that `package` links, however indirectly.
    pub fn libraries_of(&self, package: &'a Package) -> Vec<&'a Package> {
        let mut found = vec![package];
        let mut pending: Vec<_> = linked(package).collect();
        while let Some(used) = pending.pop() {
            // By name, so that a `[patch]` counts. Artifacts are then matched by package id.
            if let Some(member) = self.packages.iter().find(|member| *member.name == used.name)
                && !found.iter().any(|known| known.id == member.id)
            {
                found.push(member);
                pending.extend(linked(member));
            }
        }
        found.split_off(1)
    }

    fn uses_macros(&self, package: &Package) -> bool {
        linked(package).any(|used| self.providers.contains(used.name.as_str()))
    }
}

fn linked(package: &Package) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(|used| used.kind == DependencyKind::Normal)
}
