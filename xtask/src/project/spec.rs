//! Cargo's ways to name a package or a target: a name, a version, a package id or a glob.

use cargo_metadata::Package;
use cargo_metadata::semver::Version;
use glob::Pattern;

use crate::io::failure::{Failure, Outcome};

/// The pattern that `spec` is, unless it is a plain name.
pub fn glob(spec: &str) -> Outcome<Option<Pattern>> {
    let pattern = spec.contains(['*', '?', '[', ']']).then(|| Pattern::new(spec));
    pattern.transpose().map_err(|error| {
        let help = "a pattern takes `*`, `?` and `[a-z]`";
        Failure::unable(format!("`{spec}` is no pattern: {}", error.msg), help)
    })
}

pub fn matching<'a>(spec: &str, packages: &[&'a Package]) -> Outcome<Vec<&'a Package>> {
    let pattern = glob(spec)?;
    let is_match = |package: &&Package| match &pattern {
        Some(pattern) => pattern.matches(&package.name),
        None => names(spec, package),
    };
    Ok(packages.iter().copied().filter(is_match).collect())
}

fn names(spec: &str, package: &Package) -> bool {
    if !spec.contains("://") {
        return is_name_and_version(spec, package);
    }
    let (url, fragment) = spec.split_once('#').unwrap_or((spec, ""));
    let own_url = package.id.repr.split('#').next().unwrap_or_default();
    // Where the id gives no name, it is the folder's.
    let is_named_by_folder = url.rsplit('/').next() == Some(package.name.as_str());
    let is_version = !fragment.contains(['@', ':']) && !fragment.starts_with(char::is_alphabetic);
    url.trim_start_matches("path+") == own_url.trim_start_matches("path+")
        && match fragment {
            "" => is_named_by_folder,
            _ if is_version && is_named_by_folder => is_start_of(fragment, &package.version),
            _ => is_name_and_version(fragment, package),
        }
}

fn is_name_and_version(spec: &str, package: &Package) -> bool {
    match spec.split_once(['@', ':']) {
        Some((name, version)) => package.name == name && is_start_of(version, &package.version),
        None => package.name == spec,
    }
}

/// `1`, `1.2` or a whole version. A pre-release must be spelt out, and build metadata need not be.
fn is_start_of(partial: &str, version: &Version) -> bool {
    let version = version.to_string();
    let plain = version.split('+').next().unwrap_or_default();
    let is_prefix = plain.strip_prefix(partial).is_some_and(|rest| rest.starts_with('.'));
    partial == version || partial == plain || (is_prefix && !plain.contains('-'))
}
