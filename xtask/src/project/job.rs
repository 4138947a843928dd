//! What to build of one package. Every job is settled before the first is run.

use cargo_metadata::Package;

use super::features::Features;
use super::settings::Settings;
use crate::io::failure::Outcome;

pub struct Job<'a> {
    pub package: &'a Package,
    pub settings: Settings,
    /// As arguments for cargo.
    pub features: Vec<String>,
}

impl<'a> Job<'a> {
    pub fn new(package: &'a Package, features: &Features) -> Outcome<Self> {
        let settings = Settings::of(package)?;
        let features = features.arguments(package, &settings)?;
        Ok(Self { package, settings, features })
    }
}
