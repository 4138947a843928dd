//! Paths as the user types and reads them.

use std::path::{Path, PathBuf};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn is_url(input: &str) -> bool {
    let scheme = input.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("http" | "https"))
}

/// `path`, relative to the working directory if it is below it.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

const EXTENDED_ENDING: &str = "extended.json";

/// Where the extended card is that goes with the card at `path`.
pub fn extended_beside(path: &Path) -> PathBuf {
    path.with_extension(EXTENDED_ENDING)
}

pub fn is_extended(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().ends_with(&format!(".{EXTENDED_ENDING}"))
}

/// `path` without links and `..`, if it exists.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
