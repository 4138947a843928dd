//! Which packages to build.

use std::collections::HashSet;
use std::path::PathBuf;

use cargo_metadata::{DependencyKind, Metadata, Package};
use clap::Args;

use super::settings::CRATE;
use crate::io::failure::{Failure, Outcome};

#[derive(Args)]
pub struct Selection {
    /// Only this package; repeatable
    #[arg(short, long, value_name = "SPEC", conflicts_with = "workspace")]
    package: Vec<String>,
    /// Every package of the workspace
    #[arg(long)]
    workspace: bool,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

impl Selection {
    pub fn names_packages(&self) -> bool {
        !self.package.is_empty()
    }

    /// The packages that `cargo build` would select.
    pub fn packages<'a>(&self, workspace: &'a Metadata) -> Outcome<Vec<&'a Package>> {
        let mut members = workspace.workspace_packages();
        if self.workspace {
            return Ok(members);
        }
        if !self.names_packages() {
            return Ok(workspace.workspace_default_packages());
        }
        if let Some(spec) =
            self.package.iter().find(|spec| !members.iter().any(|member| matches(spec, member)))
        {
            let names: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
            let help = format!("its packages are {}", names.join(", "));
            return Err(Failure::unable(format!("the workspace has no package `{spec}`"), help));
        }
        members.retain(|member| self.package.iter().any(|spec| matches(spec, member)));
        Ok(members)
    }

    /// Leaves out what cannot hold a card, as each package is a build of its own.
    pub fn agents_among<'a>(
        &self,
        mut packages: Vec<&'a Package>,
        workspace: &Metadata,
    ) -> Vec<&'a Package> {
        if self.names_packages() || packages.len() == 1 {
            return packages;
        }
        // A package may reach the macros through another that re-exports them.
        let mut providers = HashSet::from([CRATE]);
        let uses = |package: &Package, providers: &HashSet<&str>| {
            let mut normal =
                package.dependencies.iter().filter(|used| used.kind == DependencyKind::Normal);
            normal.any(|used| providers.contains(used.name.as_str()))
        };
        while let Some(package) = (workspace.packages.iter())
            .find(|package| !providers.contains(package.name.as_str()) && uses(package, &providers))
        {
            providers.insert(&package.name);
        }
        packages
            .retain(|package| uses(package, &providers) || package.metadata.get(CRATE).is_some());
        packages
    }
}

/// A name, `name@version`, a package id, or a name with one `*`.
fn matches(spec: &str, package: &Package) -> bool {
    let name = package.name.as_str();
    match spec.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => [name, &format!("{name}@{}", package.version), &package.id.repr].contains(&spec),
    }
}
