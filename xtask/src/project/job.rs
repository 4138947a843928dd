//! What to build of one package. Every job is settled before the first is run.

use cargo_metadata::Package;

use super::features::Features;
use super::members::Members;
use super::settings::Settings;
use crate::io::failure::Outcome;

pub struct Job<'a> {
    pub package: &'a Package,
    pub settings: Settings,
    /// As arguments for cargo.
    pub features: Vec<String>,
    /// The workspace's packages that it links and that may hold skills.
    pub libraries: Vec<&'a Package>,
}

impl<'a> Job<'a> {
    pub fn new(package: &'a Package, members: &Members<'a>, features: &Features) -> Outcome<Self> {
        let settings = Settings::of(package)?;
        let features = features.arguments(package, &settings)?;
        let mut libraries = members.libraries_of(package);
        libraries.retain(|library| members.can_hold_records(library));
        Ok(Self { package, settings, features, libraries })
    }
}
