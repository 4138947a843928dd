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

    fn uses_macros(&self, package: &Package) -> bool {
        linked(package).any(|used| self.providers.contains(used.name.as_str()))
    }
}

fn linked(package: &Package) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(|used| used.kind == DependencyKind::Normal)
}
