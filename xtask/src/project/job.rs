//! What to build of one package. Every job is settled before the first is run.

use std::fmt;

use cargo_metadata::{Metadata, Package};

use super::build_script;
use super::features::Features;
use super::members::Members;
use super::selection::Selected;
use super::settings::Settings;
use super::targets::{TargetFlags, Targets};
use crate::io::failure::Outcome;

pub struct Job<'a> {
    pub package: &'a Package,
    /// It was asked for by name, and so must have a card.
    pub is_named: bool,
    pub settings: Settings,
    /// As arguments for cargo.
    pub features: Vec<String>,
    pub targets: Targets,
    /// The workspace's packages that it links and that may hold skills.
    pub libraries: Vec<&'a Package>,
}

impl<'a> Job<'a> {
    pub fn all(
        workspace: &'a Metadata,
        Selected { packages, named }: &Selected<'a>,
        targets: &TargetFlags,
        features: &Features,
    ) -> Outcome<Vec<Self>> {
        features.check(packages)?;
        targets.check(packages)?;
        let members = Members::of(workspace);
        let mut jobs = Vec::new();
        for &package in packages {
            let is_named = named.contains(&package);
            // Each package is a build of its own, so one that cannot have a card is spared.
            let is_worth_building = is_named
                || packages.len() == 1
                || members.can_hold_records(package, targets.has_examples());
            let Some(chosen) = targets.of(package)?.filter(|_| is_worth_building) else { continue };
            let mut libraries = members.libraries_of(package, targets.has_examples());
            build_script::refuse_inside(workspace, &[&[package], libraries.as_slice()].concat())?;
            libraries.retain(|library| members.can_hold_records(library, false));
            let settings = Settings::of(package)?;
            let features = features.arguments(package, &settings)?;
            jobs.push(Self { package, is_named, settings, features, targets: chosen, libraries });
        }
        Ok(jobs)
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let part = if self.targets.arguments.is_empty() { "" } else { "the selected targets of " };
        write!(formatter, "{part}the package `{}`", self.package.name)
    }
}
