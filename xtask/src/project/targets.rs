//! Which of a package's targets to build.

use cargo_metadata::{Package, Target, TargetKind};
use clap::Args;

use super::spec;
use crate::io::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Cargo options")]
pub struct TargetFlags {
    /// Only the library
    #[arg(long)]
    lib: bool,
    /// Only this binary: a name or a glob; repeatable
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// Every binary
    #[arg(long)]
    bins: bool,
    /// Only this example: a name or a glob; repeatable
    #[arg(long, value_name = "NAME")]
    example: Vec<String>,
    /// Every example
    #[arg(long)]
    examples: bool,
}

/// The default is what a plain `cargo build` makes: the library and the binaries.
#[derive(Default)]
pub struct Targets {
    /// For cargo.
    pub arguments: Vec<String>,
    /// `--lib` asked for the library's own sake.
    pub names_library: bool,
    /// Something of a plain build is left out.
    pub is_partial: bool,
}

impl TargetFlags {
    pub fn has_examples(&self) -> bool {
        self.examples || !self.example.is_empty()
    }

    /// No flag was given.
    pub fn is_plain(&self) -> bool {
        !(self.lib || self.bins || !self.bin.is_empty() || self.has_examples())
    }

    /// Fails on a name that none of `packages` has.
    pub fn check(&self, packages: &[&Package]) -> Outcome {
        let all = || packages.iter().flat_map(|package| &package.targets);
        if self.lib && !all().any(is_library) {
            return Err(Failure::unable("no selected package has a library", "leave out `--lib`"));
        }
        for Kind { flag, specs, includes, .. } in self.kinds() {
            let names = Vec::from_iter(all().filter(|target| includes(target)).map(name));
            for spec in specs {
                if matching(spec, &names)?.is_empty() {
                    let help = match names.as_slice() {
                        [] => "select its package with `-p`".into(),
                        names => format!("pass one of: {}", names.join(", ")),
                    };
                    let message = format!("no selected package has the {flag} `{spec}`");
                    return Err(Failure::unable(message, help));
                }
            }
        }
        Ok(())
    }

    /// `None` if the flags leave nothing of `package`.
    pub fn of(&self, package: &Package) -> Outcome<Option<Targets>> {
        if self.is_plain() {
            return Ok(Some(Targets::default()));
        }
        let names_library = self.lib && package.targets.iter().any(is_library);
        let mut arguments = Vec::from_iter(names_library.then(|| "--lib".to_owned()));
        for Kind { flag, specs, all, includes } in self.kinds() {
            let targets = package.targets.iter().filter(|target| includes(target));
            let names = Vec::from_iter(targets.map(name));
            // Unlike a name, this passes over a target whose `required-features` are off.
            arguments.extend((all && !names.is_empty()).then(|| format!("--{flag}s")));
            for spec in specs {
                arguments
                    .extend(matching(spec, &names)?.iter().map(|name| format!("--{flag}={name}")));
            }
        }
        let is_left_out = |target: &Target| {
            target.is_bin() && !arguments.contains(&format!("--bin={}", target.name))
        };
        // `--bins` may not build the library, and an example's dev-dependencies may add features.
        let is_partial = package.targets.iter().any(is_left_out) || self.has_examples();
        Ok((!arguments.is_empty()).then_some(Targets { arguments, names_library, is_partial }))
    }

    fn kinds(&self) -> [Kind<'_>; 2] {
        [
            Kind { flag: "bin", specs: &self.bin, all: self.bins, includes: Target::is_bin },
            Kind {
                flag: "example",
                specs: &self.example,
                all: self.examples,
                includes: Target::is_example,
            },
        ]
    }
}

struct Kind<'a> {
    flag: &'static str,
    specs: &'a [String],
    all: bool,
    includes: fn(&Target) -> bool,
}

/// Of any crate type.
pub fn is_library(target: &Target) -> bool {
    use TargetKind::{CDyLib, DyLib, Lib, ProcMacro, RLib, StaticLib};
    target
        .kind
        .iter()
        .any(|kind| matches!(kind, Lib | RLib | DyLib | CDyLib | StaticLib | ProcMacro))
}

/// The argument that builds `target` alone.
pub fn argument(target: &Target) -> String {
    if is_library(target) {
        return "--lib".into();
    }
    format!("--{}={}", if target.is_example() { "example" } else { "bin" }, target.name)
}

fn name(target: &Target) -> &str {
    &target.name
}

fn matching<'a>(spec: &str, names: &[&'a str]) -> Outcome<Vec<&'a str>> {
    let pattern = spec::glob(spec)?;
    let is_match = |name: &&str| pattern.as_ref().map_or(*name == spec, |glob| glob.matches(name));
    Ok(names.iter().copied().filter(is_match).collect())
}
