//! Which packages to build.

use std::path::PathBuf;

use cargo_metadata::{Metadata, Package};
use clap::Args;

use super::spec;
use crate::io::failure::{Failure, Outcome};
use crate::io::terminal;

#[derive(Args)]
pub struct Selection {
    /// Only this package: a name, `name@version`, a package id or a glob; repeatable
    #[arg(short, long, value_name = "SPEC")]
    package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, alias = "all")]
    workspace: bool,
    /// Leave this package out of `--workspace`; repeatable
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    exclude: Vec<String>,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

pub struct Selected<'a> {
    /// The packages that `cargo build` would select.
    pub packages: Vec<&'a Package>,
    /// Those that were asked for one by one, and so must have a card.
    pub named: Vec<&'a Package>,
}

impl Selection {
    /// Selects every package, unless some are named.
    pub fn default_to_workspace(&mut self) {
        self.workspace |= self.package.is_empty();
    }

    pub fn among<'a>(&self, workspace: &'a Metadata) -> Outcome<Selected<'a>> {
        let mut packages = Vec::from_iter(&workspace.packages);
        let (mut matched, mut named) = (Vec::new(), Vec::new());
        for spec in &self.package {
            let found = spec::matching(spec, &packages)?;
            if found.is_empty() {
                return Err(unknown(spec, &packages));
            }
            if !self.workspace && spec::glob(spec)?.is_none() {
                named.extend(&found);
            }
            matched.extend(found);
        }
        if self.workspace {
            packages = self.without_excluded(packages)?;
        } else if self.package.is_empty() {
            packages.retain(|package| workspace.workspace_default_members.contains(&package.id));
        } else {
            packages.retain(|package| matched.contains(package));
        }
        Ok(Selected { packages, named })
    }

    fn without_excluded<'a>(&self, members: Vec<&'a Package>) -> Outcome<Vec<&'a Package>> {
        let mut packages = members.clone();
        for spec in &self.exclude {
            let found = spec::matching(spec, &members)?;
            if found.is_empty() {
                terminal::warning(&format!("the workspace has no package `{spec}` to exclude"));
            }
            packages.retain(|package| !found.contains(package));
            if packages.is_empty() {
                return Err(Failure::unable("every package is excluded", "narrow `--exclude`"));
            }
        }
        Ok(packages)
    }
}

fn unknown(spec: &str, members: &[&Package]) -> Failure {
    let names = members.iter().map(|member| format!("{}@{}", member.name, member.version));
    let help = format!("its packages are {}", names.collect::<Vec<_>>().join(", "));
    Failure::unable(format!("the workspace has no package `{spec}`"), help)
}
