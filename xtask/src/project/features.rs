//! The features that each package is built with.

use cargo_metadata::Package;
use clap::Args;

use super::settings::{CRATE, Settings};
use crate::io::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Cargo options")]
pub struct Features {
    /// Features to turn on, separated by spaces or commas
    #[arg(short = 'F', long)]
    features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
}

impl Features {
    /// Each package gets only the features that it has, so a mistyped one would pass unseen.
    pub fn check(&self, packages: &[&Package]) -> Outcome {
        let is_known = |feature| packages.iter().any(|package| local(package, feature).is_some());
        match split(&self.features).find(|feature| !is_known(feature)) {
            None => Ok(()),
            Some(feature) => Err(Failure::unable(
                format!("no selected package has the feature `{feature}`"),
                "check its name in `[features]`, or select its package with `-p`",
            )),
        }
    }

    /// Cargo's arguments for `package`: the features of its settings, and the flags' on top.
    pub fn arguments(&self, package: &Package, settings: &Settings) -> Outcome<Vec<String>> {
        let mut features = Vec::new();
        for feature in split(&settings.features) {
            features.push(local(package, feature).ok_or_else(|| unknown(package, feature))?);
        }
        features.extend(split(&self.features).filter_map(|feature| local(package, feature)));
        let mut arguments =
            Vec::from_iter(features.iter().map(|name| format!("--features={name}")));
        arguments.extend(self.all_features.then(|| "--all-features".into()));
        arguments.extend(self.no_default_features.then(|| "--no-default-features".into()));
        Ok(arguments)
    }
}

fn split(lists: &[String]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| list.split([' ', ','])).filter(|feature| !feature.is_empty())
}

/// `name`, `package/name` or `dependency/name` as `package` itself spells it, if it has it.
fn local<'a>(package: &Package, feature: &'a str) -> Option<&'a str> {
    let Some((owner, name)) = feature.split_once('/') else {
        return package.features.contains_key(feature).then_some(feature);
    };
    let owner = owner.trim_end_matches('?');
    // Resolver 1 would look for a dependency of the package's own name.
    if package.name == owner && package.features.contains_key(name) {
        return Some(name);
    }
    let mut dependencies = package.dependencies.iter();
    dependencies.any(|used| used.rename.as_ref().unwrap_or(&used.name) == owner).then_some(feature)
}

fn unknown(package: &Package, feature: &str) -> Failure {
    let message = format!(
        "[package.metadata.{CRATE}] in {}: `{}` has no feature `{feature}`",
        package.manifest_path, package.name
    );
    Failure::unable(message, "name one from `[features]`, or a dependency's as `dependency/name`")
}
